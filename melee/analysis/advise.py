"""The odds of each move, once the dice are on the table. `advise` is `advice_rows` as a DataFrame."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from operator import add, le
from typing import TYPE_CHECKING, Any, ParamSpec

from melee.analysis import choices, fights
from melee.analysis.fights import Rules
from melee.analysis.typed_hits import read_hits
from melee.engine import ATTACKER, DEFENDER, SIDES, Exchanges, Fight, Hand, MeleeError, Side, Turns
from melee.engine.choices.policies import HitCount
from melee.engine.errors import about
from melee.engine.exact.fields import FIELDS
from melee.engine.exact.fold import chances
from melee.engine.exact.solver import Solver
from melee.engine.language.conditions import with_values
from melee.games.cells import OneOf, Whole
from melee.games.profiles import Fighter

if TYPE_CHECKING:
    import pandas as pd

_NAMES = ("attacker", "defender")
_ODDS = FIELDS[: FIELDS.index("edge") + 1]
_Arguments = ParamSpec("_Arguments")
_DIGITS = 9  # moves whose edges agree this far are equally good


def advice_rows(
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
    attacker_flesh_wounds: int | None = None,
    defender_flesh_wounds: int | None = None,
    exchanges: Exchanges = 1,
    earlier_exchanges: int = 0,
) -> list[dict[str, Any]]:
    """Each move that the side to move can make, best first, with the odds if both then follow the ruleset's `play`.

    The hits are those not yet spent, after any re-rolls and parries, such as `"1 critical, 2 normal"`. The strikes are
    those already set aside, and the wounds those left: by default what each fighter starts with. `turn` is `"attacker"`
    or `"defender"`: by default whoever moves first. The odds are for the end of `exchanges`, counting this one, which
    follows `earlier_exchanges` others.
    """
    rules, exchanges = fights.rules_for(attacker, defender, ruleset), fights.length(exchanges)
    fight, offered = choices.in_hand(rules, attacker, defender, earlier_exchanges)
    with fights.running(rules, attacker, defender):
        turns = offered[0]
        hands = (
            _hand(turns, ATTACKER, attacker_hits, attacker_strikes),
            _hand(turns, DEFENDER, defender_hits, defender_strikes),
        )
        side = _to_move(turn, offered, hands)
        start = (
            _hurt(fight, ATTACKER, rules.game.standing(attacker), attacker_wounds, attacker_flesh_wounds),
            _hurt(fight, DEFENDER, rules.game.standing(defender), defender_wounds, defender_flesh_wounds),
        )
        now = dataclasses.replace(fight, start=start)
        choices.check_nothing_else(rules, fight, offered)
        if start != fight.start:
            choices.check_nothing_else(rules, now, offered)
        rows: list[dict[str, Any]] = []
        for move in turns.legal(side, hands):
            opening = dataclasses.replace(turns, hands=hands, first=side, forced=move)
            solution = Solver(dataclasses.replace(now, opening=opening), exchanges, effort=False).solve()
            odds = dict(zip(_ODDS, solution.fields[0].tolist(), strict=False))
            rows.append({"side": _NAMES[side], "move": move.text, "kind": move.kind, **odds})

    sign = 1 if side == ATTACKER else -1
    best = max(sign * row["edge"] for row in rows)
    left_out = ", ".join(fights.not_modelled(rules, attacker, defender))
    for row in rows:
        row["gives_up"] = round(best - sign * row["edge"], _DIGITS)
        row["best"] = row["gives_up"] == 0
        if left_out:
            row["not_modelled"] = left_out
    return sorted(rows, key=lambda row: row["gives_up"])


def _as_table(rows: Callable[_Arguments, list[dict[str, Any]]]) -> Callable[_Arguments, "pd.DataFrame"]:
    @wraps(rows, assigned=["__doc__"])
    def advise(*given: _Arguments.args, **named: _Arguments.kwargs) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(rows(*given, **named))

    advise.__qualname__ = advise.__name__
    return advise


advise = _as_table(advice_rows)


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


def _to_move(turn: object, offered: Sequence[Turns], hands: tuple[Hand, Hand]) -> Side:
    if not any(hands[0].unspent + hands[1].unspent):
        raise MeleeError(
            'Nobody has a hit to spend, so there is no move. Type them like attacker_hits="1 critical, 2 normal".'
        )
    if turn is None:
        holding = [side for side in SIDES if any(hands[side].unspent)]
        if len(holding) == 1:
            return holding[0]
        if any(each.first != offered[0].first for each in offered):
            raise MeleeError('Under this rule the dice settle who moves first. Type turn="attacker" or "defender".')
        return offered[0].first
    with about("turn"):
        side = turn if isinstance(turn, Side) else SIDES[_NAMES.index(OneOf(_NAMES).read(turn))]
        if not any(hands[side].unspent):
            raise MeleeError(f'the {_NAMES[side]} has no hit to spend, and is skipped. Type "{_NAMES[side.other]}".')
    return side


def _hurt(fight: Fight, side: Side, possible: Mapping[str, range], wounds: object, flesh_wounds: object) -> Any:
    """The condition that a fighter starts with, but for any Wounds and Flesh Wounds that were typed."""
    condition = fight.start[side]
    for name, value in (("wounds", wounds), ("flesh_wounds", flesh_wounds)):
        if value is None or (value == 0 and name not in possible):
            continue
        with about(f"{_NAMES[side]}_{name}"):
            if name not in possible:
                raise MeleeError("this game has none. Leave it out.")
            condition = with_values(condition, (name, Whole(possible[name][0], possible[name][-1]).read(value)))
    return condition
