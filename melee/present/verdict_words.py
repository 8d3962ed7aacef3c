"""What goes with a verdict on a rule: who meets a guideline, where a rule fails, and what it costs.

`tried` is a table from `inventing.robustness`.
"""

from typing import Any

import pandas as pd

from melee.design.details import beside_the_baseline, worths
from melee.design.guidelines import MEASURES
from melee.design.measures import AS_A_SKILL, trials
from melee.model import registry
from melee.model.ruleset import Ruleset
from melee.present import words
from melee.present.blocks import Block, bullets, stack, tag
from melee.present.colours import MET, MISSED, UNJUDGED
from melee.present.score_words import label, misses, variant
from melee.present.solved import titles
from melee.rosters.roster import Roster

_NOTICEABLE = 0.005
"""A change of worth, in edge."""
_UNTESTED = "This rule is ours, and nobody has playtested it."


def who_meets(card: pd.DataFrame, guideline: int, thresholds: Any = None) -> Block:
    """The rules of a scorecard that meet the `guideline` of this number, and by which `thresholds` the others miss."""
    rows = card.set_index("ruleset").rename(titles(card))
    met = rows[f"guideline_{guideline}"].dropna()
    if met.empty:
        return stack("Not applicable: its measures need a baseline, roles or thresholds that are not here.")
    reasons = [
        f"Missed by {title}: {words.listing(misses(rows.loc[title], thresholds, guideline))}."
        for title in met.index[~met]
    ]
    for name in (name for name, each in MEASURES.items() if each.guideline == guideline):
        if few := [title for title, names in rows["only_on_average"].items() if name in names.split(", ")]:
            reasons.append(f"“{label(name)}” passes on average, but fails most pairings, under {words.listing(few)}.")
    verdict = tag("<p><strong>Met by {}.</strong></p>", words.listing(met.index[met]))
    return stack(verdict, bullets(reasons) if reasons else None)


def cast(roster: Roster) -> str:
    """Such as "25 Necromunda (2023) fighters", for the fighters of a `roster`."""
    title = registry.game(next(iter(roster.values())).game).title
    return words.counted(len(roster), f"{title.replace(' fighters)', ')')} fighter")


def in_brief(rules: Ruleset) -> str:
    """What `rules` do, with any options that are changed. It leaves it to `reservations` to say whose they are."""
    return f"{rules.summary.removesuffix(_UNTESTED).strip()} {variant(rules)}".strip()


def to_learn(rules: Ruleset) -> str:
    """The steps of `rules` that the game's baseline does not have, or "none"."""
    known = beside_the_baseline(rules.game.name, rules)[0].new_steps
    return "; ".join(step for step in rules.new_steps if step not in known) or "none"


def reservations(rules: Ruleset, tried: pd.DataFrame) -> str:
    """What must be said wherever `rules` are recommended: where they fail when `tried`, and what they weaken."""
    is_untested = rules.changed or rules.author == "melee-notebooks" or rules not in registry.rulesets_of()
    said = [where_it_fails(tried), *(["It is ours, and has not been playtested."] if is_untested else [])]
    if weakened := list(_changes(rules).loc[lambda change: change < 0].nsmallest(3).index):
        said.append(f"It weakens {words.listing(weakened)}.")
    return " ".join(said)


def where_it_fails(tried: pd.DataFrame) -> str:
    """A sentence that names each roster, of those `tried`, on which one rule misses a guideline."""
    failed = tried[tried["passes"] < 1]
    houses = failed.loc[failed["kind"] == "house", "roster"]
    of_all = f"{len(houses)} of {(tried['kind'] == 'house').sum()} houses taken alone"
    found = [f"in {of_all} ({words.listing(houses)})"] if len(houses) else []
    for row in failed[failed["kind"] != "house"].sort_values("kind").itertuples():
        if row.kind == "resampled":
            found.append(f"on {words.chance(1 - row.passes)} of rosters drawn at random")
        else:
            found.append("on our invented reference roster" if row.kind == "reference" else f"on {row.roster}")
    if not found and (tried["kind"] == "resampled").all():
        return "It passes on rosters drawn at random from this one, and was tried on no other."
    if not found:
        return "It passes on every other roster that we tried."
    return f"It misses a guideline {words.listing(found)}."


def by_roster(tried: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Text and colours for `report.grid`: a row for each roster that was `tried`, and a column a rule."""
    measured = tried[[name for name in MEASURES if name in tried]].notna().sum(axis=1)
    rows = []
    for row, is_whole in zip(tried.itertuples(), measured == measured.max(), strict=True):
        missed = sorted({MEASURES[name].guideline for name in row.missed.split(", ") if name})
        if row.kind == "resampled":
            text, fill = words.chance(row.passes), {0: MISSED, 1: MET}.get(row.passes, UNJUDGED)
        elif missed:
            text, fill = f"✗ {', '.join(map(str, missed))}", MISSED
        else:
            text, fill = ("✓", MET) if is_whole else ("partly", UNJUDGED)
        rows.append((f"{row.roster} ({row.fighters} fighters)", row.ruleset, text, fill))
    cells = pd.DataFrame(rows, columns=["roster", "ruleset", "text", "fill"])
    both = cells.pivot(index="roster", columns="ruleset").loc[cells["roster"].unique()].rename_axis(index=None)
    return both["text"][cells["ruleset"].unique()], both["fill"][cells["ruleset"].unique()]


def _changes(rules: Ruleset) -> pd.Series:
    """How much each trait and skill noticeably gains on the baseline. A skill that grants a trait goes with it."""
    if not trials(rules.game):
        return pd.Series(dtype=float)
    tried = worths(rules.game.name, rules).drop_duplicates("name", keep="last").set_index("name")["change"]
    return tried[(tried.abs() > _NOTICEABLE) & ~tried.index.isin(tried.index + AS_A_SKILL)]


def movers(rules: Ruleset) -> str:
    """A sentence on the three traits and skills that lose most under `rules`, and the three that gain most, if any."""
    changes = _changes(rules)
    ends = {"weakens": changes[changes < 0].nsmallest(3), "strengthens": changes[changes > 0].nlargest(3)}
    clauses = [
        f"most {verb} {words.listing(f'{name} ({words.gain(change)})' for name, change in moved.items())}"
        for verb, moved in ends.items()
        if len(moved)
    ]
    return f"In points of edge, it {', and '.join(clauses)}." if clauses else ""
