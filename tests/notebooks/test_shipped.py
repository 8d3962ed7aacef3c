"""What holds for every shipped notebook, and for designers' copies of the released ones."""

import ast
import importlib

import nbformat
import papermill
import pytest
from support import ROOT, few

from melee.present import cells

SHIPPED = sorted((ROOT / "notebooks").glob("*.ipynb"))
RELEASED = sorted((ROOT / "tests" / "released" / "notebooks").glob("*.ipynb"))
JUVE, GANGER, STIMMER, HEADSMAN = few()
SMALL = {
    "rulesets": ["necromunda-2023", "opposed"],
    "attack_counts": [1, 2],
    "ws_values": [4, 3],
    "charge_bonuses": [1],
    "exchanges_shown": 2,
    "games": ["space-hulk"],
    "others": ["Technician"],
    "changes": ["target_number=10"],
    "top_bonus": 2,
    "beside": [],
}
"""Parameters that make a page quick."""


def each_of(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


@each_of(SHIPPED)
def test_papermill_knows_every_parameter(path):
    names = set(cells.defaults(nbformat.read(path, 4))) - {"__name__", "__builtins__"}
    assert set(papermill.inspect_notebook(str(path))) == names


@each_of(SHIPPED)
def test_a_notebook_with_parameters_checks_them(path):
    tags = {tag for cell in nbformat.read(path, 4).cells for tag in cells.tags(cell)}
    assert ("checks" in tags) == ("parameters" in tags)


@each_of(SHIPPED)
def test_a_notebook_uses_only_public_names(path):
    code = ast.parse("\n".join(map(cells.source, cells.code_cells(nbformat.read(path, 4)))))
    modules = {"melee": importlib.import_module("melee")}
    for node in ast.walk(code):
        if isinstance(node, ast.Import):
            assert not any(each.name.startswith("melee.") for each in node.names)
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "melee":
            for each in node.names:
                full = f"{node.module}.{each.name}"
                assert not full.startswith(("melee.studies", "melee.present", "melee.engine", "melee.analysis")), full
                if each.name not in getattr(importlib.import_module(node.module), "__all__", ()):
                    modules[each.asname or each.name] = importlib.import_module(full)
    for node in ast.walk(code):
        if isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_"), node.attr
            if isinstance(node.value, ast.Name) and node.value.id in modules:
                assert node.attr in modules[node.value.id].__all__, ast.unparse(node)


@each_of(RELEASED)
def test_a_copy_of_a_released_notebook_runs(path, monkeypatch):
    monkeypatch.chdir(ROOT)
    document = nbformat.read(path, 4)
    names = cells.defaults(document)
    small = SMALL | ({"rulesets": ["kill-team-port"]} if path.stem == "strike-or-block" else {})
    if "roster" in names and path.stem not in ("space-hulk", "mechwarrior"):
        small |= {"roster": [JUVE, GANGER, HEADSMAN], "attacker": GANGER, "defender": JUVE}
    names |= {name: value for name, value in small.items() if name in names}
    for cell in cells.code_cells(document):
        shown = [] if "parameters" in cells.tags(cell) else cells.run(cell, names)
        if cell.source.splitlines()[-1].startswith("study.") or cell.source.endswith("\nbench"):
            assert len(shown) == 1 and repr(shown[0]), cell.source
