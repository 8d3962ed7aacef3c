"""The scorecard in a player's words. A `row` is one of `melee.scorecard`, or any other with its measures."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from melee.ask.odds import percent
from melee.design.groups import choose, criteria, merits, read_groups
from melee.design.guidelines import GUIDELINES, MEASURES, Threshold, Thresholds, read_thresholds, verdicts
from melee.design.measures import NOTHING
from melee.model import registry
from melee.model.ruleset import Ruleset
from melee.present import words
from melee.present.colours import MET, MISSED, UNJUDGED
from melee.present.rule_card import card as rule_card

Row = Mapping[str, Any]
KEY = {"✓ met": MET, "✗ missed": MISSED, "shown only": UNJUDGED}
"""What the colours of a scorecard mean."""
MARKS = (
    "Averages over the roster. * marks a verdict that a small change of threshold would flip, and † an average that "
    "passes while most pairings fail."
)
"""What the marks on a scorecard mean."""
_FILLS = {True: MET, False: MISSED, None: UNJUDGED}
_SENTENCES = {
    "odds_shift": "the charger's edge in a typical fight moves by {}",
    "rank_agreement": "the fighters' pecking order scores {}, where 1 is unchanged",
    "dominoes": "the worth of {} of the traits and skills changes greatly",
    "new_steps": "the number of new steps to learn is {}",
    "chance_charging": "a novice that charges a specialist hurts it {} of the time in one exchange",
    "chance_charged": "a novice that is charged by a specialist hurts it {} of the time in one exchange",
    "fear": "a regular that charges a specialist is down after one exchange {} of the time",
    "specialist_wins": "a specialist beats a regular that charges it {} of the time in the end",
    "charge_edge": "a specialist that charges its twin has an edge of {} to the finish",
    "no_reply": "a specialist that is charged by its twin goes down with no reply {} of the time",
    "mutual": "twins both go down in {} of charges",
    "dice": "a charge between specialists takes {} dice",
    "throws": "a charge between specialists takes {} throws",
    "decisions": "a charge between specialists asks for {} decisions",
    "decision_worth": "choosing well between strike and block is worth {} of edge",
}


def label(measure: str) -> str:
    return MEASURES[measure].label


def figure(measure: str, value: float, finer: int = 0) -> str:
    """A value of a measure: a chance in per cent, a gap in points, and the rest as numbers."""
    kind = MEASURES[measure].kind
    if math.isnan(value):
        return "n/a"
    if kind == "gap":
        return f"{100 * value:.{int(value < 0.0995) + finer}f} points"
    if kind in ("chance", "edge"):
        return percent(value, finer) if finer else words.chance(value)
    if kind == "number":
        return f"{float(f'{round(value, 9):.{3 + finer}g}') + 0.0:,g}".replace("-", "−")
    if kind == "average" and not value:
        return "0"
    digits = {"count": 0, "average": 1 + finer, "correlation": 2 + finer}[kind]
    return f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "−")


def judged(measure: str, value: float, thresholds: Thresholds) -> str:
    """A figure, with more digits where rounding would make it look like a threshold that it misses."""
    threshold = thresholds.get(measure, Threshold())
    bounds = [] if math.isnan(value) or threshold.met(value) else [each for each in threshold if each is not None]
    texts = ((figure(measure, value, finer), [figure(measure, each, finer) for each in bounds]) for finer in range(4))
    return next((text for text, alike in texts if text not in alike), figure(measure, value, 4))


def needs(measure: str, threshold: Threshold) -> str:
    """Such as "at least 10%"."""

    def show(bound: float) -> str:
        kind = MEASURES[measure].kind
        if kind == "gap":
            return f"{words.number(100 * bound)} points"
        return words.as_percent(bound) if kind in ("chance", "edge") else f"{bound:g}"

    low, high = (None if bound is None else show(bound) for bound in threshold)
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"


def sentence(measure: str, value: float, thresholds: Any = None) -> str:
    """What a figure means at the table, as a clause."""
    shown = judged(measure, value, read_thresholds(thresholds))
    return _SENTENCES[measure].format(shown) if measure in _SENTENCES else f"“{measure}” is {shown}"


def misses(row: Row, thresholds: Any = None, guideline: int | None = None) -> list[str]:
    """A clause for each measure that a row fails, with what it needs."""
    passing = read_thresholds(thresholds)
    return [
        f"{sentence(name, row[name], passing)} (needs {needs(name, threshold)})"
        for name, threshold in passing.items()
        if guideline in (None, MEASURES[name].guideline) and not math.isnan(row[name]) and not threshold.met(row[name])
    ]


def meets(row: Row, thresholds: Any = None) -> str:
    """Such as "all four guidelines" or "2 of the 3 guidelines that apply"."""
    found = [each for each in verdicts(row, read_thresholds(thresholds)).values() if each is not None]
    if sum(found) == len(GUIDELINES):
        return f"all {'four' if len(GUIDELINES) == 4 else len(GUIDELINES)} guidelines"
    return f"{sum(found)} of the {len(found)} guidelines{' that apply' if len(found) < len(GUIDELINES) else ''}"


def laid_out(card: pd.DataFrame, thresholds: Any = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A scorecard's text and colours, for `report.grid`: a column a ruleset, and a row a guideline or a measure.

    `KEY` and `MARKS` explain it to a reader. A ruleset whose figures rest on an estimate has ≈ before them.
    """
    passing, rows = read_thresholds(thresholds), card.to_dict("records")
    cells: dict[str, list[tuple[str, bool | None]]] = {}
    for number, guideline in GUIDELINES.items():
        cells[f"{number}. {guideline}".upper()] = [_verdict(row, number, passing) for row in rows]
        for name in (name for name, each in MEASURES.items() if name in card and each.guideline == number):
            details = ["points"] if MEASURES[name].kind == "gap" else []
            if name in passing:
                details.append(needs(name, passing[name]).replace("at least ", "≥").replace("at most ", "≤"))
            heading = f"{label(name)} ({', '.join(details)})" if details else label(name)
            cells[heading] = [_measure(row, name, passing) for row in rows]
    both = pd.DataFrame(list(cells.values()), index=list(cells), columns=list(card["ruleset"]))
    return both.map(lambda cell: cell[0]), both.map(lambda cell: _FILLS[cell[1]])


def at_a_glance(card: pd.DataFrame, thresholds: Any = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Like `laid_out`, with only the verdicts of the `card` by these `thresholds`, and a row a ruleset."""
    passing, headings = read_thresholds(thresholds), [f"{number}. {name}" for number, name in GUIDELINES.items()]
    cells = [[_verdict(row, number, passing) for number in GUIDELINES] for row in card.to_dict("records")]
    both = pd.DataFrame(cells, index=card["ruleset"], columns=headings)
    return both.map(lambda cell: cell[0]), both.map(lambda cell: _FILLS[cell[1]])


def _verdict(row: Row, number: int, thresholds: Thresholds) -> tuple[str, bool | None]:
    met = verdicts(row, thresholds)[number]
    loose, tight = ({name: each.moved(name, way) for name, each in thresholds.items()} for way in (1, -1))
    is_close = verdicts(row, loose)[number] != verdicts(row, tight)[number]
    return {True: "✓", False: "✗", None: "n/a"}[met] + ("*" if is_close else ""), met


def _measure(row: Row, name: str, thresholds: Thresholds) -> tuple[str, bool | None]:
    text = judged(name, row[name], thresholds).removesuffix(" points")
    if not row.get("exact", True) and MEASURES[name].kind != "count" and not math.isnan(row[name]):
        text = f"≈{text}"
    if name not in thresholds or math.isnan(row[name]):
        return text, None
    met = thresholds[name].met(row[name])
    if thresholds[name].close(name, row[name]):
        text += "*"
    if name in row.get("only_on_average", "").split(", "):
        text += "†"
    return text if met else f"✗{text}", met


def advice(card: pd.DataFrame, groups: Any, thresholds: Any = None) -> pd.DataFrame:
    """A row a group: its `picks`, the `next` best, how `firm` the choice is, `why`, and what it weighs.

    `picks` lists all the rulesets that tie for the best. The reasons are for the first of them.
    """
    passing, rows = read_thresholds(thresholds), []
    scaled, by_name = merits(card, passing), card.set_index("ruleset")
    for group, weights in read_groups(groups).items():
        scores, firmness = choose(scaled, weights)
        is_best = scores > scores.max() - NOTHING
        best = scores.index[is_best][0]
        counts = {name: weight * scaled.loc[best, name] for name, weight in weights.items() if name in scaled}
        strongest = [name for name in sorted(counts, key=lambda name: -counts[name]) if scaled.loc[best, name] > 0.5]
        why = [
            sentence(name, by_name.loc[best, name], passing) for name in strongest if name in MEASURES and counts[name]
        ]
        met = [number for number in GUIDELINES if verdicts(by_name.loc[best], passing)[number]]
        if met:
            why.append(f"it meets guideline{'s' if len(met) > 1 else ''} {words.listing(met)}")
        weighs = [f"{criteria()[name]} ×{weight:g}" for name, weight in weights.items()]
        next_best = None if is_best.all() else scores[~is_best].idxmax()
        row = {"group": group, "picks": list(scores.index[is_best]), "next": next_best, "firm": firmness}
        rows.append(row | {"why": why, "misses": misses(by_name.loc[best], passing), "weights": ", ".join(weighs)})
    return pd.DataFrame(rows)


def trades(card: pd.DataFrame, thresholds: Any = None, most: int = 2) -> pd.DataFrame:
    """Where each later ruleset of a scorecard is most clearly `better` and `worse` than its first.

    Where a threshold has two bounds, better is nearer to their middle. A gap of under a tenth is passed over.
    """
    passing = read_thresholds(thresholds)
    first, *others = card.to_dict("records")

    def gain(name: str, row: Row) -> float:
        old, new = first[name], row[name]
        if not abs(new - old) > max(abs(old), abs(new), 0.1) / 10:  # also if it does not apply
            return 0.0
        low, high = passing.get(name, Threshold())
        is_better = (new > old) == MEASURES[name].more_is_better
        if low is not None and high is not None:
            is_better = abs(new - (low + high) / 2) < abs(old - (low + high) / 2)
        size = abs(new - old) / max(abs(old), abs(new), 1 if MEASURES[name].kind != "count" else 5)
        return size if is_better else -size

    def told(row: Row, way: int) -> str:
        gains = {name: way * gain(name, row) for name in dict.fromkeys([*passing, "throws"])}
        clearest = [name for name in sorted(gains, key=lambda name: -gains[name]) if gains[name] > 0][:most]
        clauses = [
            f"{label(name)}: {figure(name, row[name])} against {figure(name, first[name])}." for name in clearest
        ]
        return " ".join(clauses) or "Nothing much."

    rows = [(row["ruleset"], told(row, 1), told(row, -1)) for row in others]
    return pd.DataFrame(rows, columns=["ruleset", "better", "worse"])


def variant(rules: Ruleset) -> str:
    """How a ruleset's options differ from its usual ones, in the words of its card. It is empty if they don't."""
    changed = dict(rules.changed)
    bonus = changed.pop("charge_bonus", None)
    found = [] if bonus is None else [f"A charge bonus of {bonus}." if bonus else "No charge bonus."]
    if not changed:
        return " ".join(found)
    usual = rules.replace(**{name: rules.option(name).default for name in changed})
    before, after = _on_the_card(usual), _on_the_card(rules)
    added, dropped = [each for each in after if each not in before], [each for each in before if each not in after]
    if added or dropped:
        return " ".join(found + (added or [f"It drops this from its card: “{' '.join(dropped)}”"]))
    shown = {words.label(name, start=False): rules.option(name).cell.show(value) for name, value in changed.items()}
    return " ".join(found + [f"Its option “{name}” is set to {value}." for name, value in shown.items()])


def _on_the_card(rules: Ruleset) -> list[str]:
    shown = rule_card(rules)
    steps = [each for step in shown.steps for each in re.split(r"(?<=\.) (?=[A-Z])", step)]
    return steps + [f"{name}: {text}" for name, text in shown.traits.items()]


def terms(game: str, measures: Iterable[str] = MEASURES, **own: str) -> dict[str, str]:
    """The terms of a page that judges rules, for `report.small_print`."""
    found = words.terms("Exchange", "To the finish", "Down", "Hurt", "Edge", "Points", "Mirror match", "Role", **own)
    if baseline := registry.game(game).baseline:
        found["Baseline"] = f"The rule that the others are compared with: {registry.ruleset(baseline).title}."
    names = list(measures)
    found |= {MEASURES[name].label: MEASURES[name].meaning or "The designer's own measure." for name in names}
    if len(names) > 1:
        found["Threshold"] = (
            "What a measure needs to pass. The article gives no figures: the measures are ours, and the thresholds are "
            "those of whoever made this page. A small change of one is a tenth of it, or 1 in a count, or 0.02 in the "
            "pecking order."
        )
    return found
