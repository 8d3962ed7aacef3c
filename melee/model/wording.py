"""Wording that the stories and the rule cards of every game share."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any

from melee.model.cells import tidy

# Wording that every game's stories share.


def counted(number: int, one: str, several: str = "") -> str:
    """`1 die` or `2 dice`."""
    return f"{number:,} {one if number == 1 else several or f'{one}s'}"


# Phrases that the rule cards of every game share.


def dice(number: int) -> str:
    return f"{number} {'die' if number == 1 else 'dice'}"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def sentences(*texts: str) -> str:
    """One step, made of those sentences that are not empty."""
    return " ".join(text for text in texts if text)


def described(function: Callable[..., Any]) -> str:
    """What a designer's function does, in the words of its docstring."""
    name = getattr(function, "__name__", "")
    return (
        tidy(inspect.getdoc(function))
        or f'Its author has not put it in words: the function "{name}" needs a docstring.'
    )


def by_face(faces: Sequence[str], names: Mapping[str, str]) -> str:
    """A die's table, such as `1–2 miss, 3–6 hit`."""
    rows = []
    for shown, run in groupby(enumerate(faces, 1), key=lambda face: face[1]):
        numbers = [number for number, _ in run]
        span = f"{numbers[0]}–{numbers[-1]}" if len(numbers) > 1 else numbers[0]
        rows.append(f"{span} {names.get(shown, shown)}")
    return ", ".join(rows)


def opposed_roll() -> list[str]:
    """The steps of the roll of 1995, from the dice to the parries."""
    return [
        "Both roll. Your score is your highest die plus what you add, plus 1 for each 6 after your first (a critical "
        "hit), less 1 for each 1 (a fumble). To add your fumbles to the enemy's score instead comes to the same.",
        "Parries cancel one for one. With each that is left you may have the enemy roll its highest die again. No die "
        "is rolled again twice.",
    ]
