"""Space Hulk's own tables: the odds of its dice, XT's ladder, and its models side by side."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from melee.ask import fights
from melee.ask.about import carrying
from melee.ask.duel import duel
from melee.ask.fights import Rules
from melee.ask.odds import Odds
from melee.engine import Exchanges, highest
from melee.engine.exact.fold import chances
from melee.games.space_hulk.building import BASE, PRICE, TOP, Dice, climb, rungs
from melee.games.space_hulk.fighter import Fighter, Weapon, model_with
from melee.model import registry

# Space Hulk dice against each other, with no model behind them.


GENESTEALER = Dice(3, 0)


def versus(own: Dice, enemy: Dice, exchanges: Exchanges = 1) -> Odds:
    """The odds of these dice, as the attacker's. Face to face, it makes no difference who attacks."""
    return duel(model_with(own), model_with(enemy), "space-hulk-xt", exchanges)


def beats(own: Dice, enemy: Dice) -> float:
    """The chance of winning a fight to the finish."""
    return versus(own, enemy, "finish").attacker_wins


def mean_score(dice: Dice) -> float:
    return dice.bonus + sum(face * chance for face, chance in chances(highest("", dice.number)).items())


def or_pairs(rungs: Sequence[Sequence[Dice]]) -> list[tuple[Dice, Dice]]:
    """Every two dice that share a rung, the fewer dice first."""
    return [(few, many) for rung in rungs for at, few in enumerate(rung) for many in rung[at + 1 :]]


def career(style: str, top: int = TOP) -> list[Dice]:
    """The dice of a model with two weapons, on each rung from the bottom up."""
    pair = Weapon(name="Pair", count=2, dice=0, bonus_1e=0, bonus_3e=0, bonus_xt=0)
    model = Fighter(name="Model", dice=1, rank=0, style=style, weapons=(pair,))
    return [climb(model, Dice(1, bonus))[-1].dice for bonus in range(BASE, top + 1)]


def steps_down(path: Sequence[Dice]) -> list[tuple[Dice, Dice]]:
    """The steps up a ladder after which a model would lose to its former self more often than not."""
    return [(old, new) for old, new in pairwise(path) if beats(new, old) < 0.5 - 1e-9]


# Space Hulk's dice and models against each other, as tables. `2d6+1` is the highest of two dice, plus 1.


__all__ = [
    "PRICE",
    "TOP",
    "against_enemy",
    "against_old_self",
    "building",
    "by_kind",
    "dice",
    "dice_by_edition",
    "kind",
    "ladder",
    "model_against_model",
    "rung_against_rung",
    "steps_that_hurt",
]
XT = "space-hulk-xt"


def dice(numbers: Iterable[int], bonuses: Iterable[int]) -> pd.DataFrame:
    """Each number of dice with each bonus: `dice`, `number`, `bonus` and `average_score`."""
    return _described(Dice(*each) for each in product(numbers, bonuses))


def ladder(top: int = TOP) -> pd.DataFrame:
    """The same columns for XT's ladder, with each one's `rung`. The top rung starts from 1d6 and the bonus `top`."""
    rung_of = {each: number for number, rung in enumerate(rungs(top), 1) for each in rung}
    return _described(rung_of).assign(rung=list(rung_of.values()))


def _described(every: Iterable[Dice]) -> pd.DataFrame:
    rows = [(str(each), each.number, each.bonus, mean_score(each)) for each in every]
    return pd.DataFrame(rows, columns=["dice", "number", "bonus", "average_score"])


def _dice_of(table: pd.DataFrame) -> list[Dice]:
    return [Dice(int(number), int(bonus)) for number, bonus in zip(table["number"], table["bonus"], strict=True)]


def rung_against_rung(table: pd.DataFrame) -> pd.DataFrame:
    """All of some `dice`, or of a `ladder`, against each other: one roll, and a fight to the finish."""
    rows = []
    for own, other in product(_dice_of(table), repeat=2):
        roll = versus(own, other)
        rows.append(
            (str(own), str(other), roll.attacker_wins, roll.both_standing, roll.defender_wins, beats(own, other))
        )
    return pd.DataFrame(rows, columns=["dice", "against", "wins", "ties", "loses", "wins_to_the_finish"])


def against_enemy(table: pd.DataFrame, enemy: Any, ruleset: Rules = XT) -> pd.DataFrame:
    """A table of `dice` or a `ladder`, with the chance that each `wins` when it attacks this enemy, to the finish."""
    wins = [_beats_enemy(each, enemy, ruleset) for each in _dice_of(table)]
    return carrying(table.assign(wins=wins), [registry.ruleset(ruleset)], [enemy])


def _beats_enemy(own: Dice, enemy: Any, ruleset: Rules) -> float:
    return duel(model_with(own), enemy, ruleset, "finish").attacker_wins


def against_old_self(table: pd.DataFrame, gains: dict[str, tuple[int, int]]) -> pd.DataFrame:
    """For each of some `dice` and each `gain`: the chance that it `wins` against a copy without the gain, to the
    finish, and what the gain `adds` to its average score. A gain is so many more dice and so much more bonus."""
    rows = [
        (str(old), name, beats(old.plus(*gain), old), mean_score(old.plus(*gain)) - mean_score(old))
        for old in _dice_of(table)
        for name, gain in gains.items()
    ]
    return pd.DataFrame(rows, columns=["dice", "gain", "wins", "adds"])


def steps_that_hurt(enemy: Any, ruleset: Rules = XT, top: int = TOP) -> pd.DataFrame:
    """The steps up the ladder after which a model with two weapons is the underdog against its old self."""
    rows = [
        (style, str(old), str(new), beats(new, old), *(_beats_enemy(each, enemy, ruleset) for each in (old, new)))
        for style in ("trained", "ferocious")
        for old, new in steps_down(career(style, top))
    ]
    return pd.DataFrame(rows, columns=["style", "old", "new", "new_beats_old", "old_beats_enemy", "new_beats_enemy"])


def building(model: Any, ruleset: Rules = XT) -> pd.DataFrame:
    """The steps of `model.explain(ruleset)`."""
    rows = [(step.name, str(step.dice), step.why) for step in model.explain(ruleset).steps]
    return pd.DataFrame(rows, columns=["step", "dice", "why"])


def kind(model: Any, ruleset: Rules = XT) -> str:
    """All that decides how a model fights, in a few letters, such as "1d6+1, Parry"."""
    rules = registry.ruleset(ruleset)
    built = model.explain(rules)
    parts = [str(built.dice), *(f"psi {model.psi}" if name == "psi" else name for name in built.special_rules)]
    if rules.options.facing == "side" and "Front" in model.traits:
        parts.append(f"side {Dice(model.dice, model.rank)}")
    return ", ".join(parts)


def model_against_model(models: Iterable[Any], ruleset: Rules = XT) -> pd.DataFrame:
    """The chance that each model wins when it attacks each, to the finish. Those of one `kind` are solved once."""
    rules = registry.ruleset(ruleset)
    models = list(models)
    # A designer's own rule or trait may read anything about either model, so then none can stand for another.
    kinds = {each: each.name if fights.written_by_user(rules, *models) else kind(each, rules) for each in models}
    one_of = {name: each for each, name in kinds.items()}
    wins = {(a, b): duel(one_of[a], one_of[b], rules, "finish").attacker_wins for a in one_of for b in one_of}
    rows = [(a.name, b.name, wins[kinds[a], kinds[b]]) for a in kinds for b in kinds]
    return carrying(pd.DataFrame(rows, columns=["attacker", "defender", "attacker_wins"]), [rules], models)


def by_kind(table: pd.DataFrame, models: Iterable[Any], ruleset: Rules = XT) -> pd.DataFrame:
    """`model_against_model` as a grid, the strongest attacker first. Defenders that fight alike share a column."""
    kinds = {each.name: kind(each, ruleset) for each in models}
    grid = table.pivot(index="attacker", columns="defender", values="attacker_wins")
    order = sorted(kinds, key=lambda name: -round(grid.loc[name].mean(), 9))
    columns: dict[str, pd.Series] = {}
    for name in order:
        wins = grid.loc[order, name]
        if not np.allclose(columns.setdefault(kinds[name], wins), wins, rtol=0, atol=1e-9):
            columns[name] = wins  # a house rule tells it from others of its kind
    shown = pd.DataFrame(columns).rename(index=lambda name: f"{name} ({kinds[name]})")
    return shown.rename_axis(index="attacker", columns="defender")


def dice_by_edition(models: Iterable[Any], rulesets: Iterable[Rules]) -> pd.DataFrame:
    """A row for each model, with its dice under the title of each ruleset."""
    editions = fights.listed(rulesets, "space-hulk")
    return pd.DataFrame(
        {"Model": each.name} | {rules.title: str(each.explain(rules).dice) for rules in editions} for each in models
    )
