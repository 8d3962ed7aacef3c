"""The two results: the `Odds` of a question, and a `Story` of one fight. Each draws itself as text and as HTML."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from itertools import groupby
from math import sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from melee.ask.about import About
from melee.ask.question import Ends, Question
from melee.engine import Exchanges, MeleeError
from melee.engine.errors import unknown
from melee.engine.exact.state_spaces import FIELDS
from melee.engine.sampler import Line
from melee.model import setting_up
from melee.model.cells import key
from melee.model.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd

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
MEANS = {
    "attacker_damage_taken": "Attacker's damage",
    "defender_damage_taken": "Defender's damage",
    "attackers_lost": "Attackers lost",
    "defenders_lost": "Defenders lost",
    "expected_exchanges": "Average exchanges",
    "expected_rounds": "Average rounds",
    "dice": "Average dice",
    "throws": "Average throws",
    "decisions": "Average decisions",
}
"""The figures that are averages. Those in `LABELS` are chances."""
AS_TYPED = "tex2jax_ignore mathjax_ignore"
"""The classes that keep Jupyter from reading dollar signs in a name as mathematics."""
_Z = 1.959963984540054  # 95% of a normal distribution lies within this many standard deviations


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


def intervals(shares: Mapping[str, float], trials: int) -> dict[str, tuple[float, float]]:
    """A 95% interval for each share of the fights, and for `edge`, which is the difference of two."""
    found = {name: _wilson(share, trials) for name, share in shares.items() if name != "edge"}
    # Half a fight is added to each side's wins (Agresti and Min), so that the interval never has no width.
    wins, losses = ((shares[name] * trials + 0.5) / (trials + 2) for name in ("attacker_wins", "defender_wins"))
    half = _Z * sqrt((wins + losses - (wins - losses) ** 2) / (trials + 2))
    low, high = min(wins - losses - half, shares["edge"]), max(wins - losses + half, shares["edge"])
    return found | {"edge": (max(low, -1.0), min(high, 1.0))}


def _wilson(share: float, trials: int) -> tuple[float, float]:
    middle = (share + _Z**2 / (2 * trials)) / (1 + _Z**2 / trials)
    half = _Z * sqrt(max(share * (1 - share), 0) / trials + _Z**2 / (4 * trials**2)) / (1 + _Z**2 / trials)
    return min(max(middle - half, 0.0), share), max(min(middle + half, 1.0), share)


class Effort(NamedTuple):
    """What the whole fight is expected to take at the table."""

    dice: float
    throws: float
    decisions: float


@dataclass(frozen=True, repr=False)
class Result:
    """It has the fields of its question too, such as `attacker`, `ruleset` and `exchanges`."""

    question: Question
    seed: int | None = field(default=None, kw_only=True)
    policy: str = field(default="", kw_only=True)
    """How choices were made, where best play was too big to work out."""
    remarks: tuple[str, ...] = field(default=(), kw_only=True)

    def __getattr__(self, name: str) -> Any:
        figures = vars(self).get("figures", {})
        if name in figures:
            return figures[name]
        if name.startswith("_") or not hasattr(vars(self).get("question"), name):
            raise AttributeError(unknown("field", name, [*figures, *vars(self)]))
        return getattr(self.question, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *vars(self).get("figures", ()), *vars(self.question)]

    @property
    def ruleset(self) -> Ruleset:
        return self.question.ruleset

    @cached_property
    def not_modelled(self) -> tuple[str, ...]:
        """The traits and skills that could change this result, and did not act."""
        return self.question.not_modelled()

    @property
    def caveat(self) -> str:
        """What must be said beside it."""
        return " ".join(filter(None, [self.ruleset.caveat, *self.remarks]))

    @property
    def heading(self) -> str:
        return f"{self.question.title}: {self.ruleset.label}, {self.question.terms}"

    @property
    def _caption(self) -> str:
        """The heading on a page, whose reader knows a rule by its title, and has no use for a seed."""
        rules = self.ruleset
        title = f"{rules.title} ({rules.settings})" if rules.changed else rules.title
        return f"{self.question.title}, {self.question.terms}, under {title}"

    @property
    def notes(self) -> list[str]:
        left_out = f"Not modelled: {', '.join(self.not_modelled)}." if self.not_modelled else ""
        return list(filter(None, [left_out, self.caveat, self.policy]))

    def _html(self, body: str) -> str:
        notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in self.notes)
        return f'<div class="result {AS_TYPED}"><p><strong>{escape(self._caption)}</strong></p>{body}{notes}</div>'


@dataclass(frozen=True, repr=False)
class Odds(Result):
    """The chances of a fight, each from 0 to 1, and its averages. Each of `figures` is an attribute."""

    figures: Mapping[str, Any] = field(hash=False)
    ends: Ends = field(compare=False)
    trials: int = 0
    """How many fights were played with dice, or 0 if the figures are exact."""

    @property
    def exact(self) -> bool:
        return not self.trials

    @property
    def _means(self) -> dict[str, str]:
        """The labels of its averages, with any of the question's own."""
        own = {
            name: name.replace("_", " ").capitalize() for name in self.question.COLUMNS if name not in LABELS | MEANS
        }
        return {name: label for name, label in (MEANS | own).items() if name in self.figures}

    @property
    def effort(self) -> Effort:
        return Effort(self.dice, self.throws, self.decisions)

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """A 95% interval for each chance. An exact one has no width."""
        known = LABELS.keys() & self.figures.keys()
        chances = {name: self.figures[name] for name in (*self.question.COLUMNS, *LABELS) if name in known}
        return intervals(chances, self.trials) if self.trials else {name: (p, p) for name, p in chances.items()}

    @property
    def estimate(self) -> str:
        """What must be said beside figures that are not exact."""
        if self.exact:
            return ""
        low, high = (percent(end).removesuffix("%") for end in self.intervals["edge"])
        counted = f"An estimate from {self.trials:,} fights with seed {self.seed}"
        return f"{counted}; the edge is {low} to {high} points (95% interval). {self.policy}".strip()

    @property
    def end_conditions(self) -> "pd.DataFrame":
        """How the two fighters end up, likeliest first."""
        import pandas as pd

        chances: dict[tuple[Any, ...], float] = defaultdict(float)
        for (a, b), chance in self._pairs("end_conditions").items():
            chances[str(a), str(b), a.down, b.down] += chance
        rows = [(*end, chance) for end, chance in chances.items()]
        table = pd.DataFrame(rows, columns=["attacker", "defender", "attacker_down", "defender_down", "chance"])
        return table.sort_values("chance", ascending=False, kind="stable", ignore_index=True)

    def damage_chances(self, side: str) -> dict[int, float]:
        """`damage_taken`, as a plain dictionary."""
        if key(side) not in ("attacker", "defender"):
            raise MeleeError(unknown("side", side, ["attacker", "defender"]))
        place = int(key(side) == "defender")
        fighter, chances = self.question.fighters[place], defaultdict[int, float](float)
        start = setting_up.start(self.ruleset, fighter)
        for pair, chance in self._pairs("damage_taken").items():
            chances[self.ruleset.game.lost(pair[place], start, fighter)] += chance
        return {amount: chances[amount] for amount in range(min(0, *chances), max(chances) + 1)}

    def damage_taken(self, side: str) -> "pd.Series":
        """The chance of each amount of health that the "attacker" or the "defender" loses."""
        import pandas as pd

        chances, name = pd.Series(self.damage_chances(side), name="chance").rename_axis("damage"), self.ruleset.name
        about = About({name: self.ruleset}, self.question.fighters, {name: self.not_modelled})
        chances.attrs = about.attrs([self.caveat, self.estimate])
        return chances

    def _pairs(self, name: str) -> Ends:
        if "defender_damage_taken" not in self.figures:
            raise MeleeError(f"{name} is for two fighters. For a brawl, see attackers_down and defenders_down.")
        return self.ends

    def to_dict(self) -> dict[str, Any]:
        """The result in plain values, as --json prints it."""
        question, (attackers, defenders) = self.question, ([each.name for each in side] for side in self.question.sides)
        alone = not isinstance(getattr(question, question.SIDES[0]), tuple)
        found = {
            "ruleset": self.ruleset.name,
            "options": {name: getattr(value, "__name__", value) for name, value in self.ruleset.options.items()},
            **dict(zip(question.SIDES, (attackers[0], defenders[0]) if alone else (attackers, defenders), strict=True)),
            **{name: getattr(question, name) for name in question.ARGUMENTS},
            **{name: value for name, value in self.figures.items() if name in LABELS | self._means},
            "not_modelled": list(self.not_modelled),
            "caveat": self.caveat,
            "exact": self.exact,
        }
        return found if self.exact else found | {"estimate": self.estimate, "intervals": self.intervals}

    @property
    def heading(self) -> str:
        counted = "" if self.exact else f" ({self.trials:,} simulated fights, seed {self.seed}, 95% intervals)"
        return super().heading + counted

    def _rows(self) -> list[tuple[str, str]]:
        rows = []
        for name, (low, high) in self.intervals.items():
            shown = percent(self.figures[name])
            rows.append((LABELS[name], shown if self.exact else f"{shown:>6} ({percent(low)} to {percent(high)})"))
        digits = {name: 2 if name.endswith(("lost", "taken")) else 1 for name in self._means}
        return rows + [(self._means[name], f"{self.figures[name]:.{places}f}") for name, places in digits.items()]

    def __repr__(self) -> str:
        return "\n".join([self.heading, *(f"  {label:<18}{text:>7}" for label, text in self._rows()), *self.notes])

    def _repr_html_(self) -> str:
        bars = {LABELS[name]: self.figures[name] for name in OUTCOMES}
        bar = '<div style="height:.8em;width:{:.1f}px;background:{}"></div>'
        rows = "".join(
            f"<tr><th>{escape(label)}</th><td>{escape(text)}</td>"
            f"<td>{bar.format(160 * bars.get(label, 0), escape(self.ruleset.colour))}</td></tr>"
            for label, text in self._rows()
        )
        counted = "" if self.exact else f"<caption>{self.trials:,} simulated fights, with 95% intervals</caption>"
        return self._html(f"<table>{counted}{rows}</table>")


@dataclass(frozen=True, repr=False)
class Story(Result):
    """One fight, blow by blow."""

    lines: tuple[Line, ...]
    conditions: tuple[Any, ...]
    """How each fighter ends up."""

    @property
    def _is_of_two(self) -> bool:
        return self.question.SIDES == Question.SIDES

    @property
    def names(self) -> Sequence[str]:
        """Fighters of one name are told apart."""
        names = [fighter.name for fighter in self.question.fighters]
        if self._is_of_two and names[0] == names[1]:
            return "The attacker", "The defender"
        return [
            f"{name} {names[:at].count(name) + 1}" if names.count(name) > 1 else name for at, name in enumerate(names)
        ]

    @property
    def ending(self) -> str:
        down, attackers = [condition.down for condition in self.conditions], len(self.question.sides[0])
        if self._is_of_two:
            verdicts = ["Both are still standing.", "The attacker wins.", "The defender wins.", "Both are down."]
        else:
            verdicts = [
                "Both sides are standing.",
                "The attacking side wins.",
                "The defending side wins.",
                "All are down.",
            ]
        names = ("Attacker", "Defender") if self._is_of_two else self.names
        each = (f"{name}: {condition}." for name, condition in zip(names, self.conditions, strict=True))
        return " ".join([verdicts[2 * all(down[:attackers]) + all(down[attackers:])], *each])

    @property
    def heading(self) -> str:
        return f"{super().heading} (seed {self.seed})"

    def words(self, line: Line) -> str:
        return line.text if line.who is None else f"{self.names[line.who]} {line.text}"

    def _parts(self) -> Iterable[tuple[int, Iterable[Line]]]:
        return groupby(self.lines, lambda line: line.exchange)

    def __repr__(self) -> str:
        out = [self.heading]
        for part, lines in self._parts():
            out.append(self.question.part_title(part))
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
            f"<p><em>{escape(self.question.part_title(part))}</em></p>"
            f'<ul style="list-style:none;padding-left:.5em">{"".join(map(self._item, lines))}</ul>'
            for part, lines in self._parts()
        ]
        return self._html(f"{''.join(parts)}<p><strong>{escape(self.ending)}</strong></p>")
