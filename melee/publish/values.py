"""A parameter's value from the text that `-p` takes, and back."""

import json
import re
import tomllib
from typing import Any

from melee.engine import MeleeError
from melee.model.cells import Whole, YesNo
from melee.present import parameters


def _guess(value: Any) -> Any:
    """Text as the number, truth value, list or table that it spells, if it spells one."""
    try:
        found = tomllib.loads(f"x = {value}")["x"] if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value
    return found if isinstance(found, int | float | str | list | dict) else value


def like(default: Any, value: Any) -> Any:
    """A value from `-p` or from a plan, in the type of the parameter's default."""
    if isinstance(default, bool):
        return YesNo().read(value)
    if isinstance(default, int):
        return Whole(-(2**32), 2**32).read(value)
    if isinstance(default, str):
        if isinstance(value, list | dict):
            raise MeleeError(f"it takes one value, not {len(value)}. To make a page for each, use a grid in the plan.")
        return str(value)
    found = _guess(value)
    if isinstance(default, list | tuple):
        if isinstance(found, list | dict) or not isinstance(value, str):
            return found if isinstance(found, list) else [found]
        return [_guess(item) for item in parameters.split_values(value.removeprefix("[").removesuffix("]"))]
    if isinstance(default, dict):
        return _table(default, found)
    if isinstance(default, float) and (isinstance(found, bool) or not isinstance(found, int | float)):
        raise MeleeError(f'"{value}" is not allowed. Type a number, such as {default}.')
    return found


def _table(default: dict[Any, Any], value: Any) -> Any:
    if isinstance(value, str) and value.casefold().endswith(".toml"):
        return value
    if isinstance(value, str):
        items: list[str] = []
        for item in re.findall(r"(?:\([^()]*\)|\[[^][]*\]|[^,])+", value):
            if items and item.strip() and "=" not in item:  # as in attacker.A=1,2,3
                items[-1] += f",{item}"
            elif item.strip():
                items.append(item)
        pairs = parameters.settings(items, "a=1,b=2")
        value = {name: _guess(each) for name, each in pairs.items()}
    if not isinstance(value, dict):
        raise MeleeError(f'"{value}" is not allowed. Type names and values, like a=1,b=2.')
    return _keyed_like(default, value)


def _keyed_like(default: Any, value: Any) -> Any:
    """TOML and `-p` spell every key as text. Give each the type that the default's keys have."""
    if not (default and isinstance(default, dict) and isinstance(value, dict)):
        return value
    known = {as_text(name): name for name in default}
    first = next(iter(default))
    all_numbers = all(isinstance(name, int | float) for name in default)
    found = {}
    for typed, each in value.items():
        name = known.get(typed, typed)
        if all_numbers and typed not in known:
            name = like(first, typed)
        found[name] = _keyed_like(default.get(name, default[first]), each)
    return found


def as_text(value: Any) -> str:
    """A value as `-p` takes it."""
    if isinstance(value, dict) and all(map(_needs_no_quotes, [*value, *value.values()])):
        return ",".join(f"{as_text(name)}={as_text(each)}" for name, each in value.items())
    if isinstance(value, list | tuple) and all(map(_needs_no_quotes, value)):
        return ",".join(map(as_text, value))
    return value if isinstance(value, str) else _as_toml(value)


def _needs_no_quotes(item: Any) -> bool:
    if isinstance(item, str):
        return bool(item) and _guess(item) == item and not re.search(r'[,\[\]"]|\.\.', item)
    return not isinstance(item, dict | list | tuple)


def _as_toml(value: Any) -> str:
    """With single quotes where they will do, so that the whole can go in double quotes in any shell."""
    if isinstance(value, dict):
        pairs = (f"{_as_toml(as_text(name))} = {_as_toml(each)}" for name, each in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_as_toml, value)) + "]"
    if isinstance(value, str) and value.isprintable() and "'" not in value:
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False, default=str)
