"""Pool, roll, parry and land, one at a time: the steps that most Necromunda rules are made of."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from math import comb
from numbers import Real
from typing import Any

from melee.engine import SIDES, MeleeError, Side, Step, acts, effect, in_order, limits, race, step
from melee.engine.language import slips
from melee.engine.language.slips import watched, word
from melee.engine.language.steps import Rolls
from melee.engine.language.words import expect, expect_whole
from melee.games.necromunda import arms, attacks, crowd, hit_roll, pools
from melee.games.necromunda.arms import Arm
from melee.games.necromunda.damage import Body
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.hit_roll import Counts, Die, Guard
from melee.games.necromunda.pools import Pool
from melee.model.ruleset import Bout

Score = Callable[[tuple[int, ...]], Any]


@dataclass(frozen=True, eq=False)
class Hits:
    """What a pool rolled."""

    score: Any
    _pool: Pool = field(repr=False)
    _counts: Counts = field(repr=False)
    _final: Counts = field(default=(), repr=False)
    unused = "Some hits are rolled and never land. Add .then(land), or use attack(pool)."

    def __bool__(self) -> bool:
        return self.count > 0

    def __eq__(self, other: object) -> bool:
        """Hits equal their number."""
        if type(other) is not Hits:
            return self.count == other
        return (self.score, self._counts, self._final, self._pool) == (
            other.score,
            other._counts,
            other._final,
            other._pool,
        )

    def __hash__(self) -> int:
        return hash((self.score, self._counts, self._final))

    @property
    def side(self) -> Side:
        """Who rolled them."""
        return self._pool.side

    @property
    def count(self) -> int:
        return sum(self._counts)

    def keep(self, number: int) -> "Hits":
        """At most this many, the first in weapon order."""
        expect_whole(number, "keep")
        kept: list[int] = []
        for each in self._counts:
            kept.append(max(min(each, number - sum(kept)), 0))
        return slips.kept(replace(self, _counts=tuple(kept), _final=tuple(map(min, self._final, kept))), copy_of=self)


def pool(bout: Bout[Fighter], side: Side, extra: int = 0, to_hit: int = 0) -> Pool:
    """A fighter's dice as the 2023 rules count them, with `extra` more (or fewer) and a modifier `to_hit`."""
    expect(bout, Bout, "pool", "pool(bout, bout.active)")
    if not isinstance(bout[SIDES[0]], Fighter):
        raise MeleeError(f"pool() counts Necromunda's dice. In {bout.ruleset.game.name}, use steps.successes(...).")
    for number in (extra, to_hit):
        expect_whole(number, "pool")
    return pools.pool(bout, side, extra).modified(to_hit)


@lru_cache(maxsize=64)
def _scores(score: Score, number: int) -> tuple[Any, ...]:
    """The score of each way that the dice can fall."""
    limits.check(comb(number + 5, 5), limits.STATES, "ways for the dice to fall", "Score fewer dice.")
    found = tuple(map(score, hit_roll.ways_to_fall(number)))
    if not (all(isinstance(each, Real) for each in set(found)) or all(isinstance(each, tuple) for each in set(found))):
        raise MeleeError(f"A score came out as {found[-1]!r}. Always return a number, or always a tuple of numbers.")
    return found


@word
def roll(dice: Pool, score: Score | None = None) -> Step[Hits]:
    """Roll a pool to hit. `score(faces)` gets the dice as first rolled, highest first, and gives the `Hits` a score."""
    expect(dice, Pool, "roll", "roll(pool(bout, side))")

    def throw(rerolls: tuple[int, ...]) -> Step[Hits]:
        pooled = (dice.dice, dice.numbers, dice.ws, rerolls)
        if score in (None, sum):
            rolled = hit_roll.roll(*pooled, score is sum)
        else:
            rolled = hit_roll.roll_for_score(*pooled, _scores(watched(score), int(dice.size)))
        return rolled.then(lambda found: keep(*found))

    def keep(total: Any, rolled: hit_roll.Rolled) -> Any:
        return attacks.using_rerolls(dice, rolled.rerolls, Hits(total, dice, rolled.hits, rolled.final))

    return in_order(attacks.announce(dice), Rolls(dice.side, ""), attacks.rerolls_left(dice, throw))


@word
def parry(hits: Hits) -> Step[Hits]:
    """The target uses on these hits whatever parries and Step Aside it has left in this exchange."""
    expect(hits, Hits, "parry", "roll(dice).then(parry)")
    dice = hits._pool

    def defend(guard: hit_roll.Guard) -> Step[Hits]:
        defended = hit_roll.defend(dice.dice, dice.ws, hits._counts, hits._final, guard)
        return defended.then(lambda found: attacks.using_guard(dice, found[1], Hits(hits.score, dice, found[0])))

    return attacks.guard_left(dice, defend)


@word
def land(hits: Hits) -> Step[None]:
    """Wound rolls, saves, damage and injuries, one hit at a time. They land even if their fighter is down."""
    expect(hits, Hits, "land", "roll(dice).then(parry).then(land)")
    return acts(hits.side).before(_landing(hits))


def _landing(hits: Hits) -> Step[None]:
    return attacks.land(hits.side.other, hits._pool.body, hits._pool.arms, hits._counts)


@word
def attack(dice: Pool) -> Step[None]:
    """Roll, parry and land."""
    expect(dice, Pool, "attack", "attack(pool(bout, side))")
    return attacks.strike(dice).before(None)


@word
def land_hits(bout: Bout[Fighter], side: Side, number: int) -> Step[None]:
    """This side lands so many hits, with no roll to hit. They alternate between its weapons."""
    expect(bout, Bout, "land_hits", "land_hits(bout, bout.active, 2)")
    expect(side, Side, "land_hits", "land_hits(bout, bout.active, 2)")
    expect_whole(number, "land_hits")
    limits.check(number, limits.DICE, "hits at once", "Land fewer.")
    crowd.note_hits_without_a_roll(bout)
    if (land_hits, side) not in bout.worked_out:
        weapons = tuple(arms.arm(bout, side, weapon) for weapon in bout[side].in_play or (None,))
        bout.worked_out[land_hits, side] = arms.body(bout, side.other), weapons, "Crushing Blow" in bout[side].skills
    body, weapons, crushes = bout.worked_out[land_hits, side]
    return acts(side).before(_alternate(side.other, body, weapons, crushes, max(number, 0)))


@effect
def _alternate(target: Side, body: Body, weapons: tuple[Arm, ...], crushing_blow: bool, hits: int) -> Step[None] | None:
    if not hits:
        return None
    last = weapons[(hits - 1) % len(weapons)]
    if crushing_blow and hits == next((place for place, arm in enumerate(weapons, 1) if not arm.sidearm), 0):
        last = last.crushing()
    return _alternate(target, body, weapons, crushing_blow, hits - 1).before(attacks.one_hit(target, body, last, False))


@word
def highest_first(attacker: Step[Hits], defender: Step[Hits]) -> Step[None]:
    """Both roll, and the higher score lands first. A fighter that it puts down lands nothing. In a tie, both land."""

    def scored(side: Side, rolling: Step[Hits]) -> Step[Any]:
        def split(hits: Hits) -> tuple[Any, Hits]:
            if not (isinstance(hits, Hits) and hits.side == side):
                raise MeleeError("highest_first() takes the attacker's roll and then the defender's, before they land.")
            return hits.score, Hits(0, hits._pool, hits._counts)

        expect(rolling, Step, "highest_first", "highest_first(roll(dice, score), roll(other_dice, score))")
        return rolling.then(split)

    first, second = map(scored, SIDES, (attacker, defender))
    return race((first, second), (_landing, _landing))


@word
def by_total(attacker: Pool, defender: Pool) -> Step[None]:
    """`highest_first`, by the total of each pool's faces. It is a whole exchange, with all parries fresh."""
    a, b = (
        attacks.announce(dice).before(_total_and_hits(dice.dice, dice.numbers, dice.ws, dice.rerolls, dice.guard))
        for dice in (attacker, defender)
    )
    on_defender, on_attacker = (
        partial(attacks.land, dice.side.other, dice.body, dice.arms) for dice in (attacker, defender)
    )
    return race((a, b), (on_defender, on_attacker))


@step
def _total_and_hits(
    dice: tuple[Die, ...], numbers: Counts, ws: int, rerolls: tuple[int, ...], guard: Guard
) -> Step[tuple[int, Counts]]:
    def defend(found: tuple[int, hit_roll.Rolled]) -> Any:
        total, (hits, final, _) = found
        return (
            hit_roll.defend(dice, ws, hits, final, guard).then(lambda left: (total, left[0]))
            if any(guard)
            else (total, hits)
        )

    return hit_roll.roll(dice, numbers, ws, rerolls, True).then(defend)
