"""An invented rule as a Python file to keep and edit."""

import ast
import inspect
import json
import os
import symtable
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from melee.design.recipes import card_traits, in_parts
from melee.engine import MeleeError
from melee.model import output, registry
from melee.model.declare import checked_name
from melee.model.options import Option
from melee.model.ruleset import Ruleset

_HEADING = '''"""A rule found by melee.invent. Nobody has playtested it.

Name this file under house_rules in reports/plan.toml, and the rule joins your notebooks, commands and reports.
Each function replaces one part of the usual rule, and its docstring is its step on the rule card.
"""'''


def source(rule: Ruleset, name: str | None = None) -> str:
    """The Python that makes a `rule` that `melee.invent` found, under its own name or another `name`."""
    rule = registry.ruleset(rule)
    base = in_parts(rule.game.name)
    if rule.exchange is not base.exchange or rule.traits or rule.skills:
        raise MeleeError(f'{rule.name} is not as melee.invent made it. Give one of its rules: found["rule"][0].')
    name = checked_name(rule.name if name is None else name, "derive")
    parts = {part: value for part, value in rule.parts if value != dict(base.parts)[part]}
    if not base.house and base.name not in registry.shipped():
        file = _File({"from melee import steps", f"from {base.exchange.__module__.rpartition('.')[0]} import IN_PARTS"})
    else:
        file = _File({"import melee", "from melee import steps"})
        file.constants.append(f"IN_PARTS = melee.ruleset({_text(base.name)})")
    usual = {option.name: option.default for option in base.declared}
    options = {
        option.name: _option(option, rule.options[option.name])
        for option in rule.declared
        if option.name not in usual or rule.options[option.name] != usual[option.name]
    }
    traits = {name: _wrapped(text) for name, text in card_traits(rule).items() if text != card_traits(base).get(name)}
    arguments = [
        "IN_PARTS",
        _text(name),
        f"summary={_wrapped(rule.summary)}",
        f"learn=[{', '.join(map(_text, rule.new_steps))}]",
        *(f"{part}={file.function(new) if callable(new) else _literal(new)}" for part, new in parts.items()),
    ]
    if options:
        arguments.append(f"options={_dictionary(options)}")
    if traits:
        called = "(IN_PARTS)" if callable(base.card_traits) else ""
        arguments.append(f"card_traits=IN_PARTS.card_traits{called} | {_dictionary(traits)}")
    call = "rule = steps.derive(\n" + "".join(f"    {each},\n" for each in arguments) + ")"
    imports = sorted(file.imports, key=lambda line: (line.startswith("from"), line))
    top = "\n\n".join(filter(None, [_HEADING, "\n".join(imports), "\n".join(file.constants)]))
    return "\n\n\n".join([top, *file.functions, call]) + "\n"


def save(rule: Ruleset, path: str | os.PathLike[str], name: str | None = None) -> Path:
    """Write `source(rule, name)` to `path`. A file that is there already, and says something else, is left alone."""
    file = checked_path(path)
    output.write(file, source(rule, name).encode())
    return file


def checked_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or Path(path).suffix != ".py":
        raise MeleeError('Give the file a name that ends in .py, such as "my_rule.py".')
    file = Path(path).expanduser()
    if not file.parent.is_dir():
        raise MeleeError(f"There is no folder {file.parent}. Make it first, or choose another place.")
    return file


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _wrapped(text: str) -> str:
    """A long text as strings on several lines, which Python joins."""
    return "\n        ".join(map(_text, textwrap.wrap(text, 88, drop_whitespace=False) or [""]))


def _literal(value: Any) -> str:
    return _text(value) if isinstance(value, str) else repr(value)


def _dictionary(entries: Mapping[str, str]) -> str:
    return "{\n" + "".join(f"        {_text(name)}: {value},\n" for name, value in entries.items()) + "    }"


def _option(option: Option, value: Any) -> str:
    choices = list(option.cell.choices)
    values = f"[{', '.join(map(_literal, choices))}]"
    if len(choices) > 2 and all(type(each) is int for each in choices):
        low, high = min(choices), max(choices)
        if len(choices) == high + 1 - low:
            values = f"range({low}, {high + 1})"
    return f"steps.option({values}, {_text(option.meaning)}, default={_literal(value)})"


class _File:
    """The functions of a file, with all that they name outside themselves."""

    def __init__(self, imports: set[str]) -> None:
        self.imports = imports
        self.constants: list[str] = []
        self.functions: list[str] = []
        self._named: dict[str, Any] = {}

    def function(self, function: Callable[..., Any]) -> str:
        """Copy a function in, and give its name."""
        self._add(function.__name__, function, function.__module__)
        return function.__name__

    def _add(self, name: str, value: Any, home: str) -> None:
        if name in self._named or name in ("rule", "IN_PARTS"):
            if self._named.get(name) is not value:
                raise MeleeError(f'The file would have two things called "{name}". Rename one of them.')
            return
        self._named[name] = value
        if isinstance(value, FunctionType) and value.__module__ == home and value.__name__ == name:
            self._copy(inspect.unwrap(value))
        elif isinstance(value, ModuleType):
            package, _, last = value.__name__.rpartition(".")
            statement = f"from {package} import {last}" if package else f"import {last}"
            self.imports.add(statement if name == last else f"{statement} as {name}")
        elif module := _exporter(name, value, home):
            self.imports.add(f"from {module} import {name}")
        elif _is_literal(value):
            self.constants.append(f"{name} = {_literal(value)}")
        else:
            raise MeleeError(
                f'An ingredient uses "{name}", which can\'t be written into a file. Make it a plain value, or a '
                'function written with "def".'
            )

    def _copy(self, function: FunctionType) -> None:
        try:
            lines = textwrap.dedent(inspect.getsource(function)).splitlines()
        except OSError:
            raise MeleeError(f"Python has not kept the text of {function.__name__}. Write it in a file.") from None
        (tree,) = ast.parse("\n".join(lines)).body
        assert isinstance(tree, ast.FunctionDef)
        for node in ast.walk(tree.args):
            if isinstance(node, ast.arg):
                node.annotation = None
        first = tree.body[0]
        body = lines[first.lineno - 1 :] if first.lineno > tree.lineno else [f"    {ast.unparse(first)}"]
        text = "\n".join([f"def {tree.name}({ast.unparse(tree.args)}):", *body])
        outside = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
        for name in _named_outside(symtable.symtable(text, tree.name, "exec")):
            if name in outside:
                self._add(name, outside[name], function.__module__)
        self.functions.append(text)


def _named_outside(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (each.get_name() for each in scope.get_symbols() if each.is_global() and each.is_referenced())
    for inner in scope.get_children():
        yield from _named_outside(inner)


def _exporter(name: str, value: Any, home: str) -> str | None:
    """The module to import a value from: one of the rule language's if it can be, and never the designer's own."""
    public = [each for each in sys.modules if each == "melee.steps" or each.rpartition(".")[0] == "melee.games"]
    for module in public:
        if name in getattr(sys.modules[module], "__all__", ()) and getattr(sys.modules[module], name) is value:
            return module
    own = getattr(value, "__module__", home)
    return own if own != home and getattr(sys.modules.get(own), name, None) is value else None


def _is_literal(value: Any) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False
