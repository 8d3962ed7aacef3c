"""What holds for every shipped notebook."""

import ast
import importlib

import nbformat
import papermill
import pytest
from support import ROOT

from melee.publish import cells

SHIPPED = sorted((ROOT / "notebooks").glob("*.ipynb"))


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
                assert not full.startswith(("melee.present", "melee.engine", "melee.ask")), full
                if each.name not in getattr(importlib.import_module(node.module), "__all__", ()):
                    modules[each.asname or each.name] = importlib.import_module(full)
    for node in ast.walk(code):
        if isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_"), node.attr
            if isinstance(node.value, ast.Name) and node.value.id in modules:
                assert node.attr in modules[node.value.id].__all__, ast.unparse(node)
