"""Space Hulk dice against each other, with no model behind them."""

from collections.abc import Sequence
from itertools import pairwise

from melee.analysis.duel import duel
from melee.analysis.results import Odds
from melee.engine import Exchanges, highest
from melee.engine.exact.fold import chances
from melee.games.space_hulk import ladder
from melee.games.space_hulk.building import BASE, Dice
from melee.games.space_hulk.fighter import Fighter, Weapon

GENESTEALER = Dice(3, 0)


def versus(own: Dice, enemy: Dice, exchanges: Exchanges = 1) -> Odds:
    """The odds of these dice, as the attacker's. Face to face, it makes no difference who attacks."""
    return duel(ladder.model_with(own), ladder.model_with(enemy), "space-hulk-xt", exchanges)


def beats(own: Dice, enemy: Dice) -> float:
    """The chance of winning a fight to the finish."""
    return versus(own, enemy, "finish").attacker_wins


def mean_score(dice: Dice) -> float:
    return dice.bonus + sum(face * chance for face, chance in chances(highest("", dice.number)).items())


def or_pairs(rungs: Sequence[Sequence[Dice]]) -> list[tuple[Dice, Dice]]:
    """Every two dice that share a rung, the fewer dice first."""
    return [(few, many) for rung in rungs for at, few in enumerate(rung) for many in rung[at + 1 :]]


def career(style: str, top: int = ladder.TOP) -> list[Dice]:
    """The dice of a model with two weapons, on each rung from the bottom up."""
    pair = Weapon(name="Pair", count=2, dice=0, bonus_1e=0, bonus_3e=0, bonus_xt=0)
    model = Fighter(name="Model", dice=1, rank=0, style=style, weapons=(pair,))
    return [ladder.climb(model, Dice(1, bonus))[-1].dice for bonus in range(BASE, top + 1)]


def steps_down(path: Sequence[Dice]) -> list[tuple[Dice, Dice]]:
    """The steps up a ladder after which a model would lose to its former self more often than not."""
    return [(old, new) for old, new in pairwise(path) if beats(new, old) < 0.5 - 1e-9]
