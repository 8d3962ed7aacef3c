"""Numbers, lists and terms in a player's words."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import Any

from melee.ask.odds import LABELS, MEANS, percent
from melee.ask.odds import for_how_long as for_how_long
from melee.engine.errors import MeleeError, unknown
from melee.model.profiles import Fighter, Profile
from melee.model.wording import counted as counted

Wording = Callable[[float], str]
CHANCES = tuple(LABELS)
"""The columns of `compare` and `sweep` that are shown as percentages."""
_COLUMNS = (
    LABELS
    | {name: MEANS[name] for name in MEANS if name.endswith("_taken")}
    | {
        "ruleset": "Rule",
        "expected_exchanges": "Exchanges",
        "charge_bonus": "Charge bonus",
        "mine": "Yours",
    }
)
_SUBJECTS = {
    "attacker_wins": "the attacker's chance to win",
    "defender_wins": "the defender's chance to win",
    "both_down": "the chance that both go down",
    "both_standing": "the chance that both still stand",
    "edge": "the attacker's edge",
    "attacker_hurt": "the chance that the attacker is hurt",
    "defender_hurt": "the chance that the defender is hurt",
    "no_reply": "the chance of no reply",
    "attacker_damage_taken": "the average damage to the attacker",
    "defender_damage_taken": "the average damage to the defender",
    "attacker_charges": "the chance that the attacker's charge arrives",
}
_OWNERS = {"attacker": "the attacker's", "defender": "the defender's", "both": "both fighters'"}

GLOSSARY = {
    "Exchange": "One round of close combat: the active fighter's attacks, and whatever the rule lets the other do.",
    "To the finish": "The fighters go on, exchange after exchange, until someone is down or nobody can be hurt.",
    "Down": "Out of the fight. In Necromunda 2023 and 2026 that is Seriously Injured or Out of Action.",
    "Wins": "Only the other fighter is down.",
    "Hurt": "Worse off than at the start, whether down or not.",
    "Damage": "The health that a fighter has lost, such as its Wounds.",
    "Edge": "The attacker's chance to win, less the defender's. 0 is an even fight, and +100% a certain win.",
    "No reply": "The defender goes down before its first turn to act.",
    "Points": "The gap between two percentages: from 30% to 35% is 5 points.",
    "Mirror match": "A fighter against an exact copy of itself, so that any edge comes from charging.",
    "Role": "Novice (a juve or the like), regular (a ganger) or specialist (a close combat champion).",
    "WS": "Weapon Skill. In Necromunda 2023 it is the roll needed to hit, so 2+ is the best.",
    "Charge bonus": "What the charger gains: extra dice or, in a rule that compares scores, a bonus to its score.",
    "Best play": "Each player makes the choice that gives the best edge, expecting the other to do the same.",
    "Throw": "Dice that are rolled together.",
    "Decision": "A moment at which a player has two or more different options.",
}


def terms(*shared: str, **own: str) -> dict[str, str]:
    """Some of the glossary, and a page's own terms, whose underscores are spaces."""
    for name in shared:
        if name not in GLOSSARY:
            raise MeleeError(unknown("term", name, GLOSSARY))
    return {name: GLOSSARY[name] for name in shared} | {name.replace("_", " "): text for name, text in own.items()}


def chance(value: float) -> str:
    """A chance in a sentence: whole percentages, but tenths near 0% and 100%."""
    value = round(value, 11)
    return percent(value, 1 if 0 < abs(value) < 0.0995 or 0.99 < abs(value) < 1 else 0)


def tenths(value: float) -> str:
    """A chance or an edge in a table."""
    return percent(value)


def edge(value: float) -> str:
    """Like `chance`, with a sign."""
    size = chance(abs(value))
    if size.startswith("<"):
        return "about 0%"
    return size if size == "0%" else f"{'+' if value > 0 else '−'}{size.replace('>99.9', '99.9')}"


def points(gap: float) -> str:
    """The size of a gap between two chances."""
    size = 100 * abs(gap)
    return "under 0.1 points" if 1e-9 < size < 0.05 else f"{size:.{int(size < 9.95)}f} points"


def listing(items: Iterable[object], last: str = "and") -> str:
    """`a, b and c`."""
    *most, final = [str(item) for item in items] or ["none"]
    return f"{', '.join(most)} {last} {final}" if most else final


def inches(values: Iterable[int]) -> str:
    """Some distances, with those in a row as a range: `1" to 5" or 7"`."""
    runs = ([gap for _, gap in run] for _, run in groupby(enumerate(sorted(values)), lambda pair: pair[1] - pair[0]))
    return listing((" to ".join(f'{gap}"' for gap in dict.fromkeys([run[0], run[-1]])) for run in runs), "or")


def extremes(values: Mapping[str, float], highest: bool = True, most: int = 6) -> tuple[str, float]:
    """The name with the highest or lowest value, or all those that tie for it, and that value."""
    values = dict(values)
    best = (max if highest else min)(values.values())
    names = [name for name, value in values.items() if abs(value - best) < 1e-9]
    return listing(names if len(names) <= most else [names[0], f"{len(names) - 1} others"]), best


def gain(gap: float) -> str:
    """A gap between two chances in points, with its sign and without the word: `+14`, `−0.3` or `0`."""
    size = round(100 * abs(gap), int(abs(gap) < 0.0995))
    return f"{'+' if gap > 0 else '−'}{size:.{int(size < 10)}f}" if size else "0"


def as_percent(value: float) -> str:
    """With only the digits that it needs, as on an axis."""
    return f"{round(100 * value, 6) + 0.0:g}%".replace("-", "−")


def number(value: float) -> str:
    """With up to two decimals."""
    return f"{round(value, 2) + 0.0:g}".replace("-", "−")


def wording_of(column: str) -> Wording:
    """Whichever of `edge`, `chance` and `number` suits a column of a table of odds."""
    return edge if column == "edge" else chance if column in CHANCES else number


def in_a_cell(value: float) -> str:
    """A chance or an edge as a whole percentage without its % sign. Only a certainty is 100."""
    whole = round(100 * value)
    if abs(whole) == 100 and abs(value) < 1 - 1e-11:
        return ">99" if whole > 0 else "<−99"
    return str(whole).replace("-", "−")


def span(values: Iterable[float], wording: Wording = chance) -> str:
    """`from 10% to 30%`, or `always 10%` where the ends read alike. It follows "is"."""
    found = sorted(values)
    low, high = wording(found[0]), wording(found[-1])
    if len(found) == 1:
        return low
    return f"always {low}" if low == high else f"from {low} to {high}"


def change(values: Mapping[str, float], wording: Wording = chance) -> str:
    """`rises from 10% at A 1 to 30% at A 6`, for figures in order, each by the words for its place.

    Figures that read alike are never said to differ, and a peak or a dip between the ends is named.
    """
    shown = {place: f"{wording(value)} {place}" for place, value in values.items()}
    start, *between, end = [*values, *values] if len(values) == 1 else values
    ends = (values[start], values[end])
    if start == end:
        return f"is {shown[start]}"
    if wording(ends[0]) == wording(ends[1]):
        text = f"is {wording(ends[0])} {start}, and the same {end}"
    else:
        text = f"{'rises' if ends[1] > ends[0] else 'falls'} from {shown[start]} to {shown[end]}"
    turns = [place for place in between if wording(values[place]) not in map(wording, ends)]
    if peaks := [place for place in turns if values[place] > max(ends)]:
        return f"{text}, with a peak of {shown[max(peaks, key=values.__getitem__)]}"
    if dips := [place for place in turns if values[place] < min(ends)]:
        return f"{text}, with a low of {shown[min(dips, key=values.__getitem__)]}"
    return text


def label(column: Any, start: bool = True) -> str:
    """A column's name for a reader, such as "The attacker's WS" for `attacker.WS`. Other text stays as it is."""
    text = str(column)
    who, _, stat = text.partition(".")
    if text in _COLUMNS:
        text = _COLUMNS[text] if start else _COLUMNS[text].lower()
    elif stat and who in _OWNERS:
        text = f"{_OWNERS[who]} {'Attacks' if stat == 'A' else stat.replace('_', ' ')}"
    elif text.isidentifier() and text.islower():
        text = text.replace("_", " ")
    else:
        return text
    return text[0].upper() + text[1:] if start else text


def subject(column: str) -> str:
    """A column's name as the subject of a sentence."""
    return _SUBJECTS.get(column) or label(column, start=False)


def fight(attacker: Fighter, defender: Fighter, exchanges: Any = 1) -> str:
    """`A charges B, one exchange`."""
    return f"{attacker.name} charges {defender.name}, {for_how_long(exchanges)}"


def stat_name(fighter: Fighter, stat: str) -> str:
    """What a game calls the stat that a name such as `A` or `WS` reaches."""
    own, column = fighter.locate(stat)
    return "Attacks" if column.header == "A" else _spelt_out(fighter if own else fighter.weapon_type, column.header)


def stat_value(fighter: Fighter, stat: str, value: Any) -> str:
    """A value of a stat as a player writes it, such as `3+`, or `none` for a roster's dash."""
    cell = fighter.locate(stat)[1].cell
    shown = cell.show(cell.read(value))
    return "none" if shown in ("-", "") else shown


def stat_line(profile: Profile) -> str:
    """A fighter's or a weapon's row, without its name."""
    cells = list(profile.as_row().items())[1:]
    return "; ".join(f"{_spelt_out(profile, header)} {text}" for header, text in cells if text and text != "-")


def _spelt_out(profile: Profile | type[Profile], header: str) -> str:
    return profile.spelt_out.get(header) or header.replace("_", " ")
