"""The opposed roll of Necromunda 1995, which Rule #3 brings back: highest die, criticals, fumbles and parries."""

from functools import partial
from typing import NamedTuple

from melee.engine import ATTACKER, DEFENDER, SIDES, Side, Step, acts, dice, die, say, step
from melee.engine.language.slips import word
from melee.model.wording import counted


class Terms(NamedTuple):
    """Everything but the dice. Each pair holds the attacker's, then the defender's."""

    lead: int
    """What the attacker adds to its score, less what the defender adds."""
    tie: int
    """Who lands one hit on equal scores: 1 for the attacker, -1 for the defender, 0 for nobody."""
    parries: tuple[int, int]
    fumble: tuple[int, int] = (1, 1)
    """What each 1 that this side rolls costs it."""
    parry_high: bool = False
    """Parry any die of 4 or more, in place of parrying whenever losing."""
    parry_is_a_choice: bool = False
    defender_adds: int | None = None
    """Only for the story, which then tells both scores."""


class _Dice(NamedTuple):
    """One side's dice, as far as they matter."""

    open: tuple[int, ...]
    """The highest dice, which a parry may yet take."""
    highest: int = 0
    sixes: int = 0
    ones: int = 0

    def plus(self, *settled: int) -> "_Dice":
        sixes, ones = self.sixes + settled.count(6), self.ones + settled.count(1)
        return _Dice(self.open, max((self.highest, *settled)), sixes, ones)

    def worth(self, fumble: int) -> int:
        """What they add to this side's score."""
        whole = self.plus(*self.open)
        return whole.highest + max(whole.sixes - 1, 0) - fumble * whole.ones


@word
def opposed_roll(numbers: tuple[int, int], terms: Terms) -> Step[int]:
    """Gives the hits won: above 0 by the attacker, below 0 by the defender."""
    return acts(DEFENDER).before(_roll(numbers, terms)).then(_announce)


@step
def _roll(numbers: tuple[int, int], terms: Terms) -> Step[int]:
    """Parries cancel one for one, so only one side can have any. All is worked out from that side's view."""
    spare = terms.parries[ATTACKER] - terms.parries[DEFENDER]
    me, sign = (ATTACKER, 1) if spare >= 0 else (DEFENDER, -1)
    rules = terms._replace(lead=0, tie=sign * terms.tie, parries=(0, 0), defender_adds=None)

    def settle(score: int, margin: int) -> Step[int] | int:
        hits = sign * margin or terms.tie
        if terms.defender_adds is None:
            return hits
        mine = score + terms.defender_adds + (terms.lead if me is DEFENDER else 0)
        a, b = (mine, mine - margin)[::sign]
        return say(None, "Scores", hits, f"{a} for the attacker, and {b} for the defender")

    rolled = _score(me, numbers[me], terms.fumble[me], sign * terms.lead)
    return rolled.then(
        lambda score: _against(me, score, numbers[me.other], abs(spare), rules).then(partial(settle, score))
    )


@step
def _against(me: Side, score: int, their_dice: int, parries: int, terms: Terms) -> Step[int]:
    """How far ahead a score is, once the enemy has rolled."""
    return _throw(me.other, their_dice, parries).then(lambda rolled: _parry(me, score, rolled, terms))


@step
def _score(side: Side, number: int, fumble: int, lead: int) -> Step[int]:
    return _throw(side, number, 0).then(lambda rolled: rolled.worth(fumble) + lead)


@step
def _throw(side: Side, number: int, at_risk: int) -> Step[_Dice]:
    rolled = say(side, "rolls for a score").before(dice("Attack dice", number))
    return rolled.then(lambda shown: _Dice(shown[:at_risk]).plus(*shown[at_risk:])).then(_remark)


def _remark(rolled: _Dice) -> Step[_Dice] | _Dice:
    """Point out what a reader can't see from the highest die alone."""
    whole = rolled.plus(*rolled.open)
    found = {"critical hit": whole.sixes - 1, "fumble": whole.ones}
    remarks = [counted(number, name) for name, number in found.items() if number > 0]
    return say(None, f"That is {' and '.join(remarks)}", rolled) if remarks else rolled


@step
def _parry(me: Side, score: int, theirs: _Dice, terms: Terms) -> Step[int] | int:
    margin = score - theirs.worth(terms.fumble[me.other])
    if not theirs.open:
        return margin
    tell = partial(say, decision=terms.parry_is_a_choice)
    if not (theirs.open[0] >= 4 if terms.parry_high else (margin or terms.tie) < 0):
        return tell(me, "does not parry", margin)
    left = theirs._replace(open=theirs.open[1:])
    again = tell(me, f"parries the {theirs.open[0]}").before(die("Rolled again", range(1, 7), None))
    return again.then(lambda face: _parry(me, score, left.plus(face), terms))


def _announce(hits: int) -> Step[int]:
    if not hits:
        return say(None, "The scores are level, and nobody lands a hit", 0)
    return say(SIDES[hits < 0], lambda: f"wins the roll and lands {counted(abs(hits), 'hit')}", hits)
