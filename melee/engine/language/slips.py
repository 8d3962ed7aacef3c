"""Slips in a rule that Python would let pass, and that would give believable but wrong odds."""

import dis
import operator
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, ParamSpec, TypeVar

import numpy as np

from melee.engine.errors import MeleeError

P = ParamSpec("P")
R = TypeVar("R")

_CACHE, _DISCARD, _RETURN = (dis.opmap[name] for name in ("CACHE", "POP_TOP", "RETURN_VALUE"))
_EMPTY = object()
_CHECKING = ContextVar("checking", default=True)
LIBRARIES = (str(Path(dis.__file__).parent), str(Path(np.__file__).parent.parent), "<frozen")
"""Where code is that is neither ours nor the user's."""
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


def is_ours(module: str | None) -> bool:
    """Whether code is this package's own. Any other is a user's, and may be edited at any time."""
    return module is not None and module.startswith("melee.")


@contextmanager
def checking_steps(wanted: bool) -> Iterator[None]:
    """Where no user's code takes part, `check_kept` would only cost time."""
    token = _CHECKING.set(wanted)
    try:
        yield
    finally:
        _CHECKING.reset(token)


def check_kept() -> None:
    """For a function that builds a step. Refuse one that the user's code is about to throw away, itself or through the
    callers that it returns the step to. Python's next instruction says which."""
    frame = sys._getframe(2) if _CHECKING.get() else None
    while frame and not is_ours(frame.f_globals.get("__name__")):
        code, at = frame.f_code.co_code, frame.f_lasti + 2
        while code[at] == _CACHE:
            at += 2
        if code[at] == _DISCARD:
            raise MeleeError(
                f"Line {frame.f_lineno} of {frame.f_code.co_name} builds a step and throws it away, so it would never "
                'happen. Put "return" before it, or join it to the others with steps.in_order(...).'
            )
        frame = frame.f_back if code[at] == _RETURN else None


def word(build: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that builds a step for a rule, so that a forgotten `return` is an error."""

    @wraps(build)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        built = build(*args, **kwargs)
        check_kept()
        return built

    return checked


def where(function: object) -> str:
    """A user's function and its line, to begin a message with."""
    code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
    return f"The function {code.co_name} at line {code.co_firstlineno}" if code else "A function"


def as_it_is_now(function: Callable[[Any], R]) -> Callable[[Any], R]:
    """A user's function that will be called later, once for each way that the dice can fall. The variables around it
    must not change meanwhile: it would see the last value of a loop, or what another branch has done."""
    if type(function) is not FunctionType or not function.__closure__ or is_ours(function.__module__):
        return function
    seen = [
        (name, cell, _held(cell))
        for name, cell in zip(function.__code__.co_freevars, function.__closure__, strict=True)
    ]
    lists = [(name, value, value.copy()) for name, _, value in seen if type(value) is list]

    def checked(value: Any) -> R:
        result = function(value)
        changed = [name for name, cell, was in seen if was is not _EMPTY and _held(cell) is not was]
        changed += [name for name, now, was in lists if any(map(operator.is_not, now, was))]
        if changed:
            raise MeleeError(
                f'{where(function)} uses "{changed[0]}", which changes after its step is built. It is called later, '
                "for every way that the dice can fall. For what is used up, write steps.spend or steps.remember. In a "
                "loop, build each step by calling a function of your own."
            )
        return result

    checked.__wrapped__ = function  # type: ignore[attr-defined]
    return checked


def _held(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # a variable that has no value yet
        return _EMPTY


def all_named_by(function: object, seen: set[object] | None = None) -> Iterator[tuple[FunctionType, int | None, Any]]:
    """Each text and outside thing that a user's function names, itself or through others, and where."""
    seen = set() if seen is None else seen
    function = getattr(function, "func", function)  # what a `partial` calls
    if not isinstance(function, FunctionType) or is_ours(function.__module__) or function in seen:
        return
    seen.add(function)
    for line, named in _named_by(function, function.__code__):
        yield function, line, named
        if callable(named) and not getattr(getattr(named, "__code__", None), "co_filename", "").startswith(LIBRARIES):
            yield from all_named_by(getattr(named, "__wrapped__", named), seen)


def check_no_real_dice(rule: object) -> None:
    for function, line, named in all_named_by(rule):
        if _is_random(named):
            raise MeleeError(
                f"Line {line} of {function.__name__} draws a random number, which would give other odds on each run. "
                'Roll with a step, such as steps.dice("Roll-off", 1).then(...).'
            )


def _is_random(named: object) -> bool:
    if isinstance(named, ModuleType):
        return named.__name__ in ("random", "secrets", "numpy.random")
    return isinstance(getattr(named, "__self__", named), _GENERATORS) or named is np.random.default_rng


def _named_by(function: FunctionType, code: CodeType) -> Iterator[tuple[int | None, Any]]:
    """Each thing from outside that a function names, with the line."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    named: Any = None
    for each in dis.get_instructions(code):
        if each.opname == "LOAD_GLOBAL":
            named = function.__globals__.get(each.argval)
        elif each.opname == "LOAD_DEREF" and each.argval in cells:
            named = _held(cells[each.argval])
        elif each.opname == "LOAD_CONST" and isinstance(each.argval, str):
            named = each.argval
        elif each.opname == "IMPORT_NAME":
            named = sys.modules.get(each.argval)
        elif each.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(named, ModuleType):
            named = getattr(named, each.argval, None)
        else:
            named = None
        if named is not None:
            yield each.positions.lineno if each.positions else None, named
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _named_by(function, inner)
