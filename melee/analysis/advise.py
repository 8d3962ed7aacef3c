"""The odds of each move, once the dice are on the table."""

import dataclasses
from collections.abc import Mapping
from operator import add, le
from typing import TYPE_CHECKING, Any

from melee.analysis import choices, fights
from melee.analysis.fights import Rules
from melee.analysis.typed_hits import read_hits
from melee.engine import SIDES, Exchanges, Fight, Hand, MeleeError, Side, Turns, limits
from melee.engine.choices.policies import HitCount
from melee.engine.errors import about
from melee.engine.exact.fold import chances
from melee.engine.exact.solver import FIELDS, Solver
from melee.engine.language.conditions import with_values
from melee.games.cells import OneOf, Whole
from melee.games.profiles import Fighter

if TYPE_CHECKING:
    import pandas as pd

_NAMES = ("attacker", "defender")
_ODDS = FIELDS[: FIELDS.index("edge") + 1]
_DIGITS = 9  # moves whose edges agree this far are equally good


def advise(
    attacker: Fighter,
    defender: Fighter,
    ruleset: Rules | None = None,
    attacker_hits: object = None,
    defender_hits: object = None,
    *,
    turn: str | None = None,
    attacker_strikes: object = None,
    defender_strikes: object = None,
    attacker_wounds: int | None = None,
    defender_wounds: int | None = None,
    attacker_flesh_wounds: int = 0,
    defender_flesh_wounds: int = 0,
    exchanges: Exchanges = 1,
    earlier_exchanges: int = 0,
) -> "pd.DataFrame":
    """Each move that the side to move can make, best first, with the odds if both then follow the ruleset's `play`.

    The hits are those not yet spent, after any re-rolls and parries, such as `"1 critical, 2 normal"`. The strikes are
    those already set aside, and the wounds those left. `turn` is `"attacker"` or `"defender"`: by default the active
    fighter. The odds are for the end of `exchanges`, counting this one, which follows `earlier_exchanges` others.
    """
    import pandas as pd

    rules, exchanges = fights.rules_for(attacker, defender, ruleset), fights.length(exchanges)
    choices.check(rules)
    with about("earlier_exchanges"):
        earlier = Whole(0, limits.EXCHANGES).read(earlier_exchanges)
    with fights.running(rules, attacker, defender):
        fight = _from_exchange(fights.set_up(rules, attacker, defender), earlier)
        offered = choices.in_opening(fight)
        if not offered:
            raise MeleeError(
                f"Under {rules.label} nobody chooses to strike or block in this exchange, as after a charge from "
                "behind or into a Versatile weapon. For the next exchange, add 1 to earlier_exchanges."
            )
        turns = offered[0]
        typed = (attacker_hits, attacker_strikes), (defender_hits, defender_strikes)
        a, b = (_hand(turns, side, *typed[side]) for side in SIDES)
        side = _to_move(turn, turns.first, (a, b))
        start = (
            _hurt(
                fight.start[0],
                SIDES[0],
                rules.game.standing(attacker),
                wounds=attacker_wounds,
                flesh_wounds=attacker_flesh_wounds,
            ),
            _hurt(
                fight.start[1],
                SIDES[1],
                rules.game.standing(defender),
                wounds=defender_wounds,
                flesh_wounds=defender_flesh_wounds,
            ),
        )
        rows = []
        for move in turns.legal(side, (a, b)):
            opening = dataclasses.replace(turns, hands=(a, b), first=side, forced=move)
            odds = (
                Solver(dataclasses.replace(fight, opening=opening, start=start), exchanges, effort=False)
                .solve()
                .fields[0]
            )
            rows.append((_NAMES[side], move.text, move.kind, *odds[: len(_ODDS)]))

    table = pd.DataFrame(rows, columns=["side", "move", "kind", *_ODDS])
    own_edge = -table["edge"] if side else table["edge"]
    table["gives_up"] = (own_edge.max() - own_edge).round(_DIGITS)
    table["best"] = table["gives_up"] == 0
    if left_out := fights.not_modelled(rules, attacker, defender):
        table["not_modelled"] = ", ".join(left_out)
    return table.sort_values("gives_up", kind="stable", ignore_index=True)


def _from_exchange(fight: Fight, earlier: int) -> Fight:
    """The fight without its first exchanges."""
    if not earlier:
        return fight
    cycle = list(fight.later())
    at = earlier % len(cycle)
    return dataclasses.replace(fight, opening=cycle[at - 1], later=lambda: cycle[at:] + cycle[:at])


def _hand(turns: Turns, side: Side, hits: object, strikes: object) -> Hand:
    kinds = turns.hits[side]
    with about(f"{_NAMES[side]}_strikes"):
        struck, _ = read_hits(strikes, kinds)
        if any(struck) and not turns.settle:
            raise MeleeError(
                f"here a strike lands at once, so none is set aside. Type what it left in {_NAMES[side.other]}_wounds."
            )
    with about(f"{_NAMES[side]}_hits"):
        unspent, marks = read_hits(hits, kinds, turns.marks[side])
        held, rolls = tuple(map(add, unspent, struck)), [hand.unspent for hand in chances(turns.hands[side])]
        if not any(all(map(le, held, roll)) for roll in rolls):
            most = HitCount(kinds, [max(column) for column in zip(*rolls, strict=True)])
            raise MeleeError(
                f"the {_NAMES[side]} can't have rolled {HitCount(kinds, held)} in this exchange. Type no more than "
                f"{max(map(sum, rolls))} in all, and of each kind no more than {most}."
            )
    return Hand(unspent, struck if turns.settle else marks)


def _to_move(turn: object, active: Side, hands: tuple[Hand, Hand]) -> Side:
    if not any(hands[0].unspent + hands[1].unspent):
        raise MeleeError(
            'Nobody has a hit to spend, so there is no move. Type them like attacker_hits="1 critical, 2 normal".'
        )
    if turn is None:
        return active if any(hands[active].unspent) else active.other
    with about("turn"):
        side = turn if isinstance(turn, Side) else SIDES[_NAMES.index(OneOf(_NAMES).read(turn))]
        if not any(hands[side].unspent):
            raise MeleeError(f'the {_NAMES[side]} has no hit to spend, and is skipped. Type "{_NAMES[side.other]}".')
    return side


def _hurt(condition: Any, side: Side, possible: Mapping[str, range], **typed: object) -> Any:
    """A condition with the Wounds and Flesh Wounds that were typed."""
    for name, value in typed.items():
        if value is None or (value == 0 and name not in possible):
            continue
        with about(f"{_NAMES[side]}_{name}"):
            if name not in possible:
                raise MeleeError("this game has none. Leave it out.")
            condition = with_values(condition, (name, Whole(possible[name][0], possible[name][-1]).read(value)))
    return condition
