"""Numbers, lists and terms in a player's words."""

from collections.abc import Iterable, Mapping

from melee.analysis.results import for_how_long, percent

__all__ = ["chance", "counted", "edge", "extremes", "for_how_long", "listing", "points", "tenths", "terms"]

GLOSSARY = {
    "Exchange": "One round of close combat: the active fighter's attacks, and whatever the rule lets the other do.",
    "To the finish": "The fighters go on, exchange after exchange, until someone is down or nobody can be hurt.",
    "Down": "Out of the fight. In Necromunda 2023 and 2026 that is Seriously Injured or Out of Action.",
    "Wins": "Only the other fighter is down.",
    "Hurt": "Worse off than at the start, whether down or not.",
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


def counted(number: int, one: str, several: str = "") -> str:
    return f"{number:,} {one if number == 1 else several or one + 's'}"


def listing(items: Iterable[object], last: str = "and") -> str:
    """`a, b and c`."""
    *most, final = [str(item) for item in items] or ["none"]
    return f"{', '.join(most)} {last} {final}" if most else final


def extremes(values: Mapping[str, float], highest: bool = True, most: int = 6) -> tuple[str, float]:
    """The name with the highest or lowest value, or all those that tie for it, and that value."""
    values = dict(values)
    best = (max if highest else min)(values.values())
    names = [name for name, value in values.items() if abs(value - best) < 1e-9]
    return listing(names if len(names) <= most else [names[0], f"{len(names) - 1} others"]), best
