"""Slips in a rule that Python would let pass, and that would give believable but wrong odds."""

import dis
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, ParamSpec, TypeVar

import numpy as np

from melee.engine.errors import MeleeError

P = ParamSpec("P")
R = TypeVar("R")

_CACHE, _DISCARD, _RETURN = (dis.opmap[name] for name in ("CACHE", "POP_TOP", "RETURN_VALUE"))
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


def is_ours(module: str | None) -> bool:
    """Whether code is this package's own. Any other is a user's, and may be edited at any time."""
    return module is not None and module.startswith("melee.")


def check_kept(frame: FrameType | None) -> None:
    """Refuse a step that the user's code in `frame` is about to throw away, itself or through the callers that it
    returns the step to. Python's next instruction says which."""
    while frame and not frame.f_globals.get("__name__", "").startswith("melee."):  # `is_ours`, in a hot spot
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
        check_kept(sys._getframe(1))
        return built

    return checked


def where(function: object) -> str:
    """A user's function and its line, to begin a message with."""
    code = getattr(function, "__code__", None)
    return f"The function {code.co_name} at line {code.co_firstlineno}" if code else "A function"


def check_no_real_dice(function: object, seen: set[object] | None = None) -> None:
    """Refuse a user's function that draws random numbers, itself or through the functions that it names."""
    seen = set() if seen is None else seen
    if not isinstance(function, FunctionType) or is_ours(function.__module__) or function in seen:
        return
    seen.add(function)
    for line, named in _named_by(function, function.__code__):
        if _is_random(named):
            raise MeleeError(
                f"Line {line} of {function.__name__} draws a random number, which would give other odds on each run. "
                'Roll with a step, such as steps.dice("Roll-off", 1).then(...).'
            )
        if getattr(named, "__module__", None) == function.__module__:
            check_no_real_dice(getattr(named, "__wrapped__", named), seen)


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
            named = None
            with suppress(ValueError):  # a variable that has no value yet
                named = cells[each.argval].cell_contents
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
