"""Slips in a rule that Python would let pass, and that would give believable but wrong odds.

They are found by how a user's functions behave. Each is wrapped by `watched`. While a fight is `checking`, the wrapper
notes what the function built and gave. A step that nothing holds afterwards was dropped, and a function that gives
something else when it is asked again is impure.
"""

import ast
import linecache
import operator
import pickle
import random
import sys
import weakref
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field, fields, is_dataclass
from functools import lru_cache, partial, wraps
from numbers import Number
from time import process_time
from types import CellType, CodeType, FunctionType
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np

from melee.engine.errors import MeleeError

P = ParamSpec("P")
R = TypeVar("R")
_REPLAYED = 100  # calls of one function, in one question
_FIRST_REPLAYS = 40  # of a function that is new to us, so that even a rare random branch shows
_REPLAY_SECONDS = 0.05  # for one function, in one question. So a slow one, such as a big icepool roll, is replayed once
_EMPTY = object()
_question = 0
_calls_noted: Counter[object] = Counter()
_seconds_replaying: defaultdict[object, float] = defaultdict(float)
_known_functions: set[object] = set()


def is_ours(module: str | None) -> bool:
    """Whether code is this package's own. Any other is a user's, and may be edited at any time."""
    return module is not None and module.startswith("melee.")


def can_change(function: object) -> bool:
    """Whether a function may give something else at the next question, as a user's may after an edit."""
    module = getattr(function.func if type(function) is partial else function, "__module__", None)
    return not (is_ours(module) or module in ("builtins", "operator"))


def question() -> int:
    """Counts up whenever a user's code may have been edited."""
    return _question


def next_question() -> None:
    global _question
    _question += 1
    _calls_noted.clear()
    _seconds_replaying.clear()


def where(function: object) -> str:
    """A user's function and its line, to begin a message with."""
    code = _code(function)
    return f"The function {code.co_name} at line {code.co_firstlineno}" if code else "A function"


def _code(function: object) -> CodeType | None:
    while inner := getattr(function, "__wrapped__", None) or getattr(function, "func", None):
        function = inner
    return getattr(function, "__code__", None)


class _Built(NamedTuple):
    """A step, or a changed copy of a fighter, a weapon or a blow."""

    step: weakref.ref[Any] | None
    copy: object
    lines: list[tuple[CodeType, int]]
    """The user's calls that led to it, the innermost first."""


@dataclass
class _Check:
    replays: bool
    calls: list[tuple["Watched", tuple[Any, ...], Any]] = field(default_factory=list)
    built: list[_Built] | None = None
    """By the user's function that is running, if one is."""


_CHECK: ContextVar[_Check | None] = ContextVar("check", default=None)


@contextmanager
def checking(replays: bool = True) -> Iterator[None]:
    """Check the users' functions that are called. With `replays`, they are called again at the end."""
    check = _Check(replays)
    token = _CHECK.set(check)
    try:
        yield
    finally:
        _CHECK.reset(token)
    for function, arguments, result in check.calls:
        _replay(function, arguments, result)


def in_a_rule() -> bool:
    """Whether a user's function is running."""
    check = _CHECK.get()
    return check is not None and check.built is not None


@dataclass(slots=True, unsafe_hash=True)
class Watched:
    """A user's function, as it is for one question. As a key of a cache, it is therefore never stale."""

    __wrapped__: Callable[..., Any]
    question: int
    variables: list[tuple[str, CellType, object]] = field(compare=False)
    """Those around it, as they were when it was handed over."""

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        check = _CHECK.get()
        if check is None or named:
            return self.__wrapped__(*arguments, **named)
        outer, check.built = check.built, []
        try:
            result, built = self.__wrapped__(*arguments), check.built
        finally:
            check.built = outer
        self._check_variables()
        for each in built:
            if each.step() is None if each.step else each.copy is not result:
                _check_dropped(each, unchanged=bool(arguments) and result is arguments[0])
        if check.replays and _calls_noted[code := _code(self)] < _REPLAYED:
            _calls_noted[code] += 1
            check.calls.append((self, arguments, result))
        return result

    def _check_variables(self) -> None:
        """It would see the last value of a loop, or what another branch has done."""
        for name, cell, was in self.variables:
            now = _held(cell)
            if any(map(operator.is_not, now, was)) if type(now) is type(was) is list else now is not was:
                raise MeleeError(
                    f'{where(self)} uses "{name}", which changes after its step is built. It is called later, for '
                    "every way that the dice can fall. For what is used up, write steps.spend or steps.remember. In a "
                    "loop, build each step by calling a function of your own."
                )


def watched(function: Callable[..., R]) -> Callable[..., R]:
    """A function that will be called later, perhaps many times. Our own is given back as it is."""
    if not can_change(function):
        return function
    variables = []
    if type(function) is FunctionType and function.__closure__:
        for name, cell in zip(function.__code__.co_freevars, function.__closure__, strict=True):
            if (value := _held(cell)) is not _EMPTY:
                variables.append((name, cell, value.copy() if type(value) is list else value))
    return Watched(function, _question, variables)


def _held(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # a variable that has no value yet
        return _EMPTY


# Steps that are built and never returned


def kept(built: R, copy_of: object = None) -> R:
    """For a function that builds a step, or a changed copy of something: its caller must not drop the result."""
    check = _CHECK.get()
    if check is None or check.built is None:
        return built
    lines, frame = [], sys._getframe(2)
    while frame.f_back and not is_ours(frame.f_globals.get("__name__")):
        lines.append((frame.f_code, frame.f_lineno))
        frame = frame.f_back
    if lines and copy_of is not None:
        check.built[:] = [*(each for each in check.built if each.copy is not copy_of), _Built(None, built, lines)]
    elif lines and type(built).__weakrefoffset__:
        check.built.append(_Built(weakref.ref(built), None, lines))
    return built


def word(build: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that builds a step for a rule, so that a forgotten `return` is an error."""

    @wraps(build)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        return kept(build(*args, **kwargs))

    return checked


def _check_dropped(built: _Built, unchanged: bool) -> None:
    """A rule may build two steps and return one. Its text tells that from a slip, where Python has kept the text."""
    for code, line in built.lines:
        has_use = _has_a_use(code, line)
        if has_use or (has_use is None and not (built.step or unchanged)):
            continue
        text = linecache.getline(code.co_filename, line).strip()
        place = f"line {line} of {code.co_name}{f' ({text})' if text else ''}: it"
        if not built.step:
            raise MeleeError(f'{place} makes a changed copy and throws it away. Put "return" before it.')
        raise MeleeError(
            f"{place} builds a step and throws it away. A step that is built and never returned never happens. Put "
            '"return" before it, or join it to the others with steps.in_order(...). If it is not always wanted, build '
            'it inside the "if".'
        )


@lru_cache(maxsize=1024)
def _has_a_use(code: CodeType, line: int) -> bool | None:
    """Whether what this line makes is read anywhere. None if there is no text to tell by."""
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:
        return None
    around = [node for node in ast.walk(tree) if getattr(node, "lineno", 0) <= line <= getattr(node, "end_lineno", 0)]
    statements = [node for node in around if isinstance(node, ast.stmt)]
    functions = [node for node in statements if isinstance(node, ast.FunctionDef)]
    if not (statements and functions) or code.co_name == "<lambda>":
        return True if statements else None
    outer, statement = statements[-2:] if statements[1:] else statements * 2
    if isinstance(statement, ast.Expr):
        return getattr(getattr(statement.value, "func", None), "attr", "") in ("append", "extend", "insert", "update")
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return True
    block = getattr(outer, "body", [])
    following = block[block.index(statement) + 1 :] if statement in block else []
    if isinstance(outer, ast.For | ast.While) and statement in block:
        following += block
    for name in _names(statement, ast.Store) & {*code.co_varnames, *code.co_cellvars}:
        next_use = next((each for each in following if name in _names(each, ast.Load | ast.Store)), None)
        overwritten = isinstance(next_use, ast.Assign) and name not in _names(next_use, ast.Load)
        if overwritten or name not in _names(functions[-1], ast.Load):
            return False
    return True


def _names(tree: ast.AST, use: Any) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, use)} - {"_"}


# Functions that give two things for one input


def _replay(function: Watched, arguments: tuple[Any, ...], result: Any) -> None:
    code = _code(function)
    is_new = code not in _known_functions
    with _real_dice_refused(function) if is_new else nullcontext():
        for _ in range(_FIRST_REPLAYS if is_new else 1):
            if _seconds_replaying[code] > _REPLAY_SECONDS:
                break
            began = process_time()
            try:
                same = _alike(function.__wrapped__(*arguments), result, set())
            except (StopIteration, LookupError):  # it has used something up
                same = False
            if not same:
                raise MeleeError(
                    f"{where(function)} gives something else when it is asked the same thing again, so the odds would "
                    "be wrong. It must not keep a count or draw a random number. For what is used up, write "
                    'steps.spend or steps.remember. Roll with a step, such as steps.dice("Roll-off", 1).then(...).'
                )
            _seconds_replaying[code] += process_time() - began
    _known_functions.add(code)


@contextmanager
def _real_dice_refused(function: Watched) -> Iterator[None]:
    """A draw that nearly always comes out the same, or that is seeded first, still moves its generator on."""
    theirs = random.getstate(), np.random.get_state()
    random.seed()
    np.random.seed()
    before = random.getstate(), pickle.dumps(np.random.get_state())
    try:
        yield
        if (random.getstate(), pickle.dumps(np.random.get_state())) != before:
            raise MeleeError(
                f"{where(function)} draws a random number, which would give other odds on each run. Roll with a step, "
                'such as steps.dice("Roll-off", 1).then(...).'
            )
    finally:
        random.setstate(theirs[0])
        np.random.set_state(theirs[1])


def _alike(one: Any, other: Any, seen: set[tuple[int, int]]) -> bool:
    """Whether two results do the same, as far as can be seen without taking them."""
    if type(one) is not type(other):
        return False
    kind: type = type(one)
    parts_of = _opener(kind)
    if parts_of is None:
        return one is other or bool(one == other)
    if one is other or (pair := (id(one), id(other))) in seen:
        return True
    seen.add(pair)
    parts, other_parts = parts_of(one), parts_of(other)
    if len(parts) != len(other_parts):
        return False
    return all(a is b or _alike(a, b, seen) for a, b in zip(parts, other_parts, strict=True))


@lru_cache(maxsize=256)
def _opener(kind: type) -> Callable[[Any], Sequence[Any]] | None:
    """What gives the parts of a value of this type, or None if it is compared whole.

    A list or a dictionary that a function only refers to is passed over, as it may be a harmless cache.
    """
    if issubclass(kind, Number | str | np.generic | CodeType):
        return None
    if issubclass(kind, tuple):
        return lambda value: value
    if kind is FunctionType:
        return lambda value: [value.__code__, *map(_held, value.__closure__ or ()), *(value.__defaults__ or ())]
    if kind is partial:
        return lambda value: [value.func, *value.args, *value.keywords.values()]
    names = [each.name for each in fields(kind) if each.compare] if is_dataclass(kind) else []

    def parts(value: Any) -> list[Any]:
        held = [getattr(value, name) for name in names]
        return [part for each in held for part in ([*each, *each.values()] if type(each) is dict else [each])]

    return parts
