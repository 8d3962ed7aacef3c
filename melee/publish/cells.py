"""Running a notebook's cells in this process, with no kernel."""

import ast
from collections.abc import Mapping
from typing import Any

from melee.engine import MeleeError


def tags(cell: Any) -> list[str]:
    return list(cell["metadata"].get("tags", ()))


def source(cell: Any) -> str:
    """Its code as plain Python, in which each magic is a call of `get_ipython()`."""
    from IPython.core.inputtransformer2 import TransformerManager

    return str(TransformerManager().transform_cell("".join(cell["source"])))


def code_cells(document: Any) -> list[Any]:
    return [cell for cell in document["cells"] if cell["cell_type"] == "code"]


def run(cell: Any, names: dict[str, Any]) -> list[Any]:
    """What the cell would show: whatever it gives to `display`, and the value of its last line."""
    shown: list[Any] = []
    names["display"] = lambda *things: shown.extend(things)
    code = ast.parse(source(cell))
    last = code.body[-1] if code.body else None
    if isinstance(last, ast.Expr):
        code.body.pop()
    exec(compile(code, "<cell>", "exec"), names)
    if isinstance(last, ast.Expr):
        shown.append(eval(compile(ast.Expression(last.value), "<cell>", "eval"), names))
    return [each for each in shown if each is not None]


def defaults(document: Any) -> dict[str, Any]:
    """The names after the cell tagged `parameters` has run."""
    names: dict[str, Any] = {"__name__": "__main__"}
    for cell in [cell for cell in code_cells(document) if "parameters" in tags(cell)][:1]:
        for statement in ast.parse(source(cell)).body:
            if "get_ipython()" not in ast.unparse(statement):  # a magic needs a kernel
                exec(compile(ast.Module([statement], []), "<cell>", "exec"), names)
    return names


def check(document: Any, given: Mapping[str, Any]) -> None:
    """Run the cells tagged `checks` with these parameters, and refuse what they refuse."""
    checks = [cell for cell in code_cells(document) if "checks" in tags(cell)]
    if not checks:
        return
    try:
        names = defaults(document) | dict(given)
        for cell in checks:
            run(cell, names)
    except MeleeError:
        raise
    except (AssertionError, ValueError) as error:
        raise MeleeError(str(error) or "A check in the cell tagged `checks` failed.") from error
    except (Exception, SystemExit):
        # It may need a name from another cell. If it is really broken, the kernel will say where.
        return
