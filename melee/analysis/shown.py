"""How any result is shown, as text and as HTML: its figures, or its story."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any, ClassVar

from melee.engine import Exchanges
from melee.engine.exact.fields import FIELDS
from melee.engine.sampler import Line
from melee.games.ruleset import Ruleset

if TYPE_CHECKING:
    pass

OUTCOMES = FIELDS[:4]
LABELS = {
    "attacker_wins": "Attacker wins",
    "defender_wins": "Defender wins",
    "both_down": "Both down",
    "both_standing": "Both standing",
    "edge": "Attacker's edge",
    "attacker_hurt": "Attacker hurt",
    "defender_hurt": "Defender hurt",
    "no_reply": "No reply",
    "attacker_charges": "Attacker charges",
}
AS_TYPED = "tex2jax_ignore mathjax_ignore"
"""The classes that keep Jupyter from reading dollar signs in a name as mathematics."""


def percent(chance: float, digits: int = 1) -> str:
    """A chance for a reader. Only what is impossible or certain shows as 0% or 100%."""
    step = 10.0**-digits
    value = round(100 * chance, 9)
    if 0 < value < step / 2:
        return f"<{step:.{digits}f}%"
    if 100 - step / 2 <= value < 100:
        return f">{100 - step:.{digits}f}%"
    return f"{round(value, digits) + 0.0:.{digits}f}%".replace("-", "−")


def for_how_long(exchanges: Exchanges) -> str:
    return "to the finish" if exchanges == "finish" else "one exchange" if exchanges == 1 else f"{exchanges} exchanges"


def plain_options(rules: Ruleset) -> dict[str, Any]:
    """With a function's name in the place of a function."""
    return {name: getattr(value, "__name__", value) for name, value in rules.options.items()}


class Shown:
    """A result that has a heading and notes."""

    ruleset: Ruleset
    not_modelled: tuple[str, ...]

    @property
    def heading(self) -> str:
        raise NotImplementedError

    @property
    def caveat(self) -> str:
        """What must be said beside any result of this ruleset."""
        return self.ruleset.caveat

    @property
    def notes(self) -> list[str]:
        left_out = [f"Not modelled: {', '.join(self.not_modelled)}."] if self.not_modelled else []
        return [*left_out, *filter(None, [self.caveat])]

    def _html(self, body: str) -> str:
        notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in self.notes)
        return f'<div class="result {AS_TYPED}"><p><strong>{escape(self.heading)}</strong></p>{body}{notes}</div>'


class Figures(Shown):
    """Shown as a list of figures, with a bar for each outcome."""

    exact: ClassVar[bool] = True

    def _shown(self, name: str) -> str:
        return percent(getattr(self, name))

    def _rows(self) -> list[tuple[str, str]]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join([self.heading, *(f"  {label:<18}{text:>7}" for label, text in self._rows()), *self.notes])

    def _repr_html_(self) -> str:
        bars = {LABELS[name]: getattr(self, name) for name in OUTCOMES}
        bar = '<div style="height:.8em;width:{:.1f}px;background:{}"></div>'
        rows = "".join(
            f"<tr><th>{escape(label)}</th><td>{escape(text)}</td>"
            f"<td>{bar.format(160 * bars.get(label, 0), escape(self.ruleset.colour))}</td></tr>"
            for label, text in self._rows()
        )
        return self._html(f"<table>{rows}</table>")


@dataclass(frozen=True, repr=False, kw_only=True)
class Counted(Figures):
    """Figures that are counted over fights played with seeded dice."""

    trials: int
    seed: int
    intervals: Mapping[str, tuple[float, float]] = field(compare=False, hash=False)
    """A 95% interval for each field."""
    policy: str = ""
    """How choices were made, where best play was too big to work out."""
    exact: ClassVar[bool] = False

    @property
    def estimate(self) -> str:
        """What must be said beside these figures."""
        low, high = (percent(end).removesuffix("%") for end in self.intervals["edge"])
        counted = f"An estimate from {self.trials:,} fights with seed {self.seed}"
        return f"{counted}; the edge is {low} to {high} points (95% interval). {self.policy}".strip()

    @property
    def notes(self) -> list[str]:
        return [*super().notes, *filter(None, [self.policy])]

    @property
    def heading(self) -> str:
        return f"{super().heading} ({self.trials:,} simulated fights, seed {self.seed}, 95% intervals)"

    def _shown(self, name: str) -> str:
        low, high = self.intervals[name]
        return f"{super()._shown(name):>6} ({percent(low)} to {percent(high)})"


@dataclass(frozen=True, repr=False)
class Told(Shown):
    """Shown blow by blow. A line's `who` is a place in `names`, and its `exchange` is the part that it is in."""

    seed: int
    lines: tuple[Line, ...]
    conditions: tuple[Any, ...]
    """How each fighter ends up."""
    policy: str = field(default="", kw_only=True)
    """How choices were made, where best play was too big to work out."""

    @property
    def notes(self) -> list[str]:
        return [*super().notes, *filter(None, [self.policy])]

    @property
    def names(self) -> Sequence[str]:
        raise NotImplementedError

    @property
    def ending(self) -> str:
        raise NotImplementedError

    @property
    def heading(self) -> str:
        return f"{super().heading} (seed {self.seed})"

    def _title(self, part: int) -> str:
        return f"Exchange {part}"

    def words(self, line: Line) -> str:
        return line.text if line.who is None else f"{self.names[line.who]} {line.text}"

    def _parts(self) -> dict[int, list[Line]]:
        found: dict[int, list[Line]] = {}
        for line in self.lines:
            found.setdefault(line.exchange, []).append(line)
        return found

    def __repr__(self) -> str:
        out = [self.heading]
        for part, lines in self._parts().items():
            out.append(self._title(part))
            for line in lines:
                told = " - ".join(filter(None, [" ".join(f"[{face}]" for face in line.dice), line.result]))
                out.append(f"{'    ' if line.who is None else '  '}{self.words(line)}{f': {told}' if told else ''}")
        return "\n".join([*out, self.ending, *self.notes])

    def _item(self, line: Line) -> str:
        dice = "".join(f"<kbd>{face}</kbd> " for face in line.dice)
        told = f": {dice}{escape(line.result)}" if line.dice or line.result else ""
        return f'<li style="margin-left:{1.2 if line.who is None else 0}em">{escape(self.words(line))}{told}</li>'

    def _repr_html_(self) -> str:
        parts = [
            f"<p><em>{escape(self._title(part))}</em></p>"
            f'<ul style="list-style:none;padding-left:.5em">{"".join(map(self._item, lines))}</ul>'
            for part, lines in self._parts().items()
        ]
        return self._html(f"{''.join(parts)}<p><strong>{escape(self.ending)}</strong></p>")
