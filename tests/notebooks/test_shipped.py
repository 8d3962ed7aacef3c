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
JUVE, GANGER, _, HEADSMAN = few()
PAIR = {"attacker": GANGER, "defender": JUVE, "roster": [JUVE, GANGER], "rulesets": ["necromunda-2023"]}
AXES = {"attack_counts": [1, 2], "ws_values": [3], "charge_bonuses": [1]}
QUICK = {
    "charge": PAIR | AXES,
    "claims": {"games": ["space-hulk"]},
    "dominoes": {"roster": [JUVE, HEADSMAN], "rulesets": ["initiative"]},
    "editions": {"editions": ["necromunda-1995"], "beside": [], "same_fighters": []},
    "explorer": PAIR | AXES,
    "guidelines": AXES | {"roster": [JUVE, HEADSMAN], "rulesets": ["necromunda-2023"]},
    "house-rule": PAIR,
    "matchup": PAIR | {"exchanges_shown": 2},
    "mechwarrior": {"others": ["Technician"], "changes": ["target_number=10"], "exchanges": 1},
    "rule-search": {"game": "space-hulk", "rulesets": ["space-hulk-1e"]},
    "space-hulk": {"top_bonus": 2},
    "strike-or-block": PAIR | {"rulesets": ["kill-team-port"]},
}
"""Parameters that make each released notebook quick."""


def each_of(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


@each_of(SHIPPED)
def test_notebooks_are_stored_without_outputs(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)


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
    names = cells.defaults(document) | QUICK.get(path.stem, {})
    for cell in cells.code_cells(document):
        shown = [] if "parameters" in cells.tags(cell) else cells.run(cell, names)
        if cell.source.splitlines()[-1].startswith("study.") or cell.source.endswith("\nbench"):
            assert len(shown) == 1 and repr(shown[0]), cell.source
