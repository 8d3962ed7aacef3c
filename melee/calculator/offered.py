"""The questions that a game can answer, each with its fields. What the game has declared decides."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from melee.ask.odds import for_how_long
from melee.calculator import kit, questions
from melee.calculator.advice import advice
from melee.calculator.answer import Answer
from melee.calculator.asked import Asked
from melee.calculator.fields import Field, one_of
from melee.design import choices
from melee.engine import Exchanges, MeleeError, limits
from melee.model.profiles import Fighter
from melee.model.ruleset import Game, Ruleset

_EXCHANGES: tuple[Exchanges, ...] = (1, 2, 3, 4, "finish")
_LENGTHS = {str(each): for_how_long(each) for each in _EXCHANGES}
_ROUNDS = {"1": "one round", "2": "two rounds", "3": "three rounds", "finish": "to the finish"}
_WAYS = {
    "split": one_of("split", "The lone fighter's dice", {"even": "dealt round", "focus": "all at the first"}),
    "sweeping": one_of("sweeping", "Sweeping blows", ("no", "yes")),
}


class Offer(NamedTuple):
    title: str
    answer: Callable[[Asked], Iterator[Answer]]
    fields: list[Field]
    suits: Callable[[Ruleset, Fighter], bool] = lambda rules, fighter: True
    """Whether a ruleset can answer it, given one of its game's fighters."""


def offered(game: Game) -> dict[str, Offer]:
    """By their names in a link."""
    found = {"duel": Offer("One against one", questions.duel, [one_of("exchanges", "How long", _LENGTHS)])}
    if approach := game.approach:
        fields = [one_of("distance", "Gap in inches", range(1, limits.INCHES + 1), 7)]
        if len(approach.ranges) > 1:
            titles = {name: approach.titles.get(name, name) for name in approach.ranges}
            fields.append(one_of("range", "A charge covers", titles))
        if approach.reach:
            fields.append(one_of("reach", "Strike from a weapon's reach", ("no", "yes")))
        found["charge"] = Offer("Charge from a distance", questions.charge, fields)
    mob = [
        one_of("rounds", "How long", _ROUNDS, "finish"),
        one_of("a_count", "Attackers", range(1, limits.MOB + 1), 1),
        one_of("d_count", "Defenders", range(1, limits.MOB + 1), 2),
        *(_WAYS[name] for name in game.crowd.arguments),
    ]
    found["mob"] = Offer("Several against one", questions.mob, mob)
    queued = one_of("queued", "Attackers", range(1, limits.QUEUE + 1), 3)
    found["queue"] = Offer("A queue, one at a time", questions.queue, [queued])
    if game.kit:
        length = one_of("length", "How long", _LENGTHS, "finish")
        budget = Field(key="budget", label="Budget", usual=str(kit.usual_budget(game)), choices=[])
        found["kit"] = Offer("The attacker's best kit", kit.best_kit, [budget, length])
        found["prices"] = Offer("What each item is worth", kit.prices, [length])
    position = [
        one_of("earlier", "Which exchange", {"0": "the charge", "1": "the second", "2": "the third"}),
        one_of("turn", "Whose move", {"": "whoever is first", "attacker": "attacker", "defender": "defender"}),
        one_of("exchanges", "Look ahead", _LENGTHS),
    ]
    return found | {"advice": Offer("Strike or block?", advice, position, _has_the_choice)}


def _has_the_choice(rules: Ruleset, fighter: Fighter) -> bool:
    """A rule that fails here fails in a duel too, where its message is shown."""
    try:
        return choices.offers(rules, fighter)
    except MeleeError:
        return False
