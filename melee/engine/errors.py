"""The one family of errors, and the wording that they share."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import wraps
from typing import ParamSpec, TypeVar

USE_ICEPOOL = 'Write such a roll with icepool, which needs no list of its faces: steps.chance("A name", the_die).'
P = ParamSpec("P")
R = TypeVar("R")


class MeleeError(Exception):
    """Something that the user can put right. The message says what and how."""

    explained = False
    """Whether it already says which fight it is about."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [f"MeleeError: {self}"]


class PastLimit(MeleeError):
    """Something that is too big to do at all."""


class TooBig(MeleeError):
    """A fight that can be played with dice, but is past a limit of the exact solver."""


class StartOver(BaseException):
    """The fight needs more than it was set up with. `needs` are fields of `Fight`, to solve it again with.

    It is no `Exception`, so that a rule's own `except` can't swallow it.
    """

    def __init__(self, **needs: int) -> None:
        self.needs = needs


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Put the name of an argument or a parameter before any error."""
    try:
        yield
    except MeleeError as error:
        kind = type(error) if isinstance(error, TooBig | PastLimit) else MeleeError
        raise kind(f"{subject}: {error}") from None


def cause_of(error: BaseException) -> str:
    """Our own message as it is, and Python's with its kind."""
    return str(error) if isinstance(error, MeleeError) else f"{type(error).__name__}: {error}"


def nearest(name: object, known: Iterable[str], cutoff: float = 0.6, within: bool = True) -> list[str]:
    """Up to three known names that look like `name`, or that have it `within` them."""
    by_key = {each.casefold(): each for each in known}
    typed = str(name).casefold()[:200]
    close = get_close_matches(typed, by_key, n=3, cutoff=cutoff)
    containing = [key for key in by_key if within and len(typed) > 2 and typed in key]
    return [by_key[key] for key in dict.fromkeys(containing + close)][:3]


def either(names: Iterable[str]) -> str:
    """`"a", "b" or "c"`."""
    *most, last = [f'"{name}"' for name in names]
    return f"{', '.join(most)} or {last}" if most else last


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that nothing has this name, and offer the nearest names or, failing that, the choices."""
    names = list(known)
    problem = f'no {kind} is called "{name}".'
    if close := nearest(name, names):
        return f"{problem} Did you mean {either(close)}?"
    if len(names) > 30:
        return f"{problem} The nearest are {either(nearest(name, names, cutoff=0))}."
    return f"{problem} Choose from {either(names)}." if names else problem


def strict_keywords(function: Callable[P, R]) -> Callable[P, R]:
    """Give a misspelt keyword our own message, in place of a traceback."""
    known = inspect.signature(function).parameters

    @wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        for name in kwargs.keys() - known.keys():
            raise MeleeError(unknown(f"argument of {function.__name__}()", name, known))
        return function(*args, **kwargs)

    return checked
