"""Pool, roll, parry and land: the steps that a designer's own ruleset is made of."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import comb
from numbers import Real
from typing import Any

from melee import engine
from melee.engine import DEFENDER, SIDES, MeleeError, Side, Step, limits, race
from melee.engine.replies import DEFENDER_ROLLS
from melee.games.necromunda import attack as attacking
from melee.games.necromunda import hit_roll
from melee.games.necromunda import pool as pools
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.hit_roll import Counts
from melee.games.necromunda.pool import Pool
from melee.games.ruleset import Bout

Score = Callable[[tuple[int, ...]], Any]
REACTION_RULES = ("Counter-attack", "Disarm", "Entangle", "Scrap Shield")
"""These act on a reaction, which only `strike_and_react` has."""


@dataclass(frozen=True)
class Hits:
    """What a pool rolled."""

    score: Any
    _pool: Pool = field(repr=False)
    _counts: Counts = field(repr=False)
    _final: Counts = field(default=(), repr=False)

    @property
    def side(self) -> Side:
        """Who rolled them."""
        return self._pool.side

    @property
    def count(self) -> int:
        return sum(self._counts)

    def keep(self, number: int) -> "Hits":
        """At most this many, the first in weapon order."""
        kept: list[int] = []
        for each in self._counts:
            kept.append(max(min(each, number - sum(kept)), 0))
        return replace(self, _counts=tuple(kept), _final=tuple(map(min, self._final, kept)))


def _expect(value: object, kind: type, step: str, example: str) -> None:
    if not isinstance(value, kind):
        found = "a step" if isinstance(value, Step) else f"a {type(value).__name__}"
        raise MeleeError(f"{step}() was given {found}. Write it like {example}.")


def pool(bout: Bout[Fighter], side: Side, extra: int = 0, to_hit: int = 0) -> Pool:
    """A fighter's dice as the 2023 rules count them, with `extra` more (or fewer) and a modifier `to_hit`."""
    for number in (extra, to_hit):
        _expect(number, int, "pool", "pool(bout, side, extra=1, to_hit=-1), with whole numbers")
    return pools.pool(bout, side, extra).modified(to_hit)


@lru_cache(maxsize=64)
def _scores(score: Score, number: int) -> tuple[Any, ...]:
    """The score of each way that the dice can fall. Results are remembered by this table, and so never stale."""
    limits.check(comb(number + 5, 5), limits.STATES, "ways for the dice to fall", "Score fewer dice.")
    found = tuple(map(score, hit_roll.ways_to_fall(number)))
    if not (all(isinstance(each, Real) for each in set(found)) or all(isinstance(each, tuple) for each in set(found))):
        raise MeleeError(f"A score came out as {found[-1]!r}. Always return a number, or always a tuple of numbers.")
    return found


def forget_scores() -> None:
    """Call before each fight, because a function may depend on a value that has been edited since."""
    _scores.cache_clear()


def roll(dice: Pool, score: Score | None = None) -> Step[Hits]:
    """Roll a pool to hit. `score(faces)` gets the dice as first rolled, highest first, and gives the `Hits` a score."""
    _expect(dice, Pool, "roll", "roll(pool(bout, side))")
    pooled = (dice.dice, dice.numbers, dice.ws, dice.rerolls)
    rolled = hit_roll.roll_for_score(*pooled, _scores(score, dice.size)) if score else hit_roll.roll(*pooled, False)
    opening = engine.in_order(attacking.announce(dice), DEFENDER_ROLLS if dice.side == DEFENDER else None)
    return opening.before(rolled).then(lambda found: Hits(found[0], dice, *found[1][:2]))


def parry(hits: Hits) -> Step[Hits]:
    """The target uses its parries and Step Aside on these hits."""
    _expect(hits, Hits, "parry", "roll(dice).then(parry)")
    dice = hits._pool
    defended = hit_roll.defend(dice.dice, dice.ws, hits._counts, hits._final, dice.guard)
    return defended.then(lambda found: Hits(hits.score, dice, found[0]))


def land(hits: Hits) -> Step[None]:
    """Wound rolls, saves, damage and injuries, one hit at a time. They land even if their fighter is down."""
    _expect(hits, Hits, "land", "roll(dice).then(parry).then(land)")
    return attacking.land(hits.side.other, hits._pool.body, hits._pool.arms, hits._counts)


def attack(dice: Pool) -> Step[None]:
    """Roll, parry and land."""
    _expect(dice, Pool, "attack", "attack(pool(bout, side))")
    return attacking.attack(dice).before(None)


def highest_first(attacker: Step[Hits], defender: Step[Hits]) -> Step[None]:
    """Both roll, and the higher score lands first. A fighter that it puts down lands nothing. In a tie, both land."""

    def scored(side: Side, rolling: Step[Hits]) -> Step[Any]:
        def split(hits: Hits) -> tuple[Any, Hits]:
            if not (isinstance(hits, Hits) and hits.side == side):
                raise MeleeError("highest_first() takes the attacker's roll and then the defender's, before they land.")
            return hits.score, Hits(0, hits._pool, hits._counts)

        _expect(rolling, Step, "highest_first", "highest_first(roll(dice, score), roll(other_dice, score))")
        return rolling.then(split)

    first, second = map(scored, SIDES, (attacker, defender))
    return race((first, second), (land, land))


def finished(value: Any) -> Any:
    """A step's value that is about to be thrown away."""
    if any(isinstance(each, Hits) for each in (value if type(value) is tuple else [value])):
        raise MeleeError("Some hits are rolled and never land. Add .then(land), or use attack(pool).")
    return value


def _steps(name: str, *given: Any) -> None:
    for each in given:
        if each is not None:
            _expect(each, Step, name, f"{name}(..., attack(pool(bout, side)))")


def in_order(*steps: Step[Any] | None) -> Step[Any]:
    """Take the steps one after another, and give the last one's result."""
    _steps("in_order", *steps)
    return engine.in_order(*(each and each.then(finished) for each in steps[:-1]), *steps[-1:])


def if_standing(side: Side, step: Step[Any] | None) -> Step[Any]:
    """Take the step unless this fighter is down."""
    _expect(side, Side, "if_standing", "if_standing(bout.passive, step)")
    _steps("if_standing", step)
    return engine.if_standing(side, step)


def choose(side: Side, **options: Step[Any] | None) -> Step[Any]:
    """A player's choice between steps, made by its `play`. The first of equally good options is taken."""
    _expect(side, Side, "choose", "choose(bout.active, press=step, hold=step)")
    _steps("choose", *options.values())
    return engine.choose(side, **options)
