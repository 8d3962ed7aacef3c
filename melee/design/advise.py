"""Whether to strike or to block, with the hits in hand."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from operator import add, le
from typing import TYPE_CHECKING, Any, ParamSpec

from melee.ask import fights
from melee.ask.fights import Rules
from melee.design import choices
from melee.engine import ATTACKER, DEFENDER, SIDES, Exchanges, Fight, Hand, Hit, MeleeError, Side, Turns
from melee.engine.choices.policies import HitCount
from melee.engine.errors import about, either, unknown
from melee.engine.exact.fold import chances
from melee.engine.exact.solver import Solver
from melee.engine.exact.state_spaces import FIELDS
from melee.engine.language.steps import with_values
from melee.model.cells import OneOf, Whole, key, split
from melee.model.profiles import Fighter

if TYPE_CHECKING:
    import pandas as pd


# Reading hits as a player types them: "1 critical, 2 normal" or "2 Chainsword hits and a Laspistol crit".


_LONGEST = 400
_NUMBERS = {"no": 0, "a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_NUMBER = rf"[0-9]{{1,3}}(?![0-9])|(?:{'|'.join(_NUMBERS)})\b"
_KIND = r"(?:(crit)(?:ical)?s?|(normal)s?)(?: hits?| success(?:es)?)?|hits?|success(?:es)?"
_ITEM = re.compile(rf"(?:({_NUMBER}) ?(?:×|x\b)? ?)?(?:(.*?) )??(?:{_KIND})(?: (?:with|from) (?:an? |the )?(.+))?")
_BETWEEN = re.compile(rf"\b({_KIND}) (?:and |\+ ?)?(?={_NUMBER})")


def read_hits(typed: object, kinds: Sequence[Hit], marks: Sequence[str] = ()) -> tuple[tuple[int, ...], ...]:
    """How many there are of each kind, and whether each of `marks` is named."""
    if isinstance(typed, Mapping):
        names = [kind.name for kind in kinds]
        if typed.keys() <= {*names, *marks}:  # as they stand, since a weapon's name may have a comma or a number in it
            exact = {name: fights.whole(name, number) for name, number in typed.items()}
            return tuple(exact.pop(name, 0) for name in names), tuple(min(exact.get(name, 0), 1) for name in marks)
        typed = [f"{number} {name}" for name, number in typed.items()]
    items = [] if typed is None or key(typed) == "0" else split(typed)
    if sum(map(len, items)) > _LONGEST:
        raise MeleeError(f"it is longer than {_LONGEST} letters. {_example(kinds)}")
    counts, named, vague = [0] * len(kinds), [0] * len(marks), ""
    for item in split(_BETWEEN.sub(r"\1,", key(",".join(items)))):
        if item in map(key, marks):
            named[[*map(key, marks)].index(item)] = 1
            continue
        match = _ITEM.fullmatch(item)
        if not match:
            faces = "" if re.search("[a-z]", item) else " Dice faces won't do, since re-rolls and traits change them."
            more = f" You may add {either(marks)}." if marks else ""
            raise MeleeError(f'"{item}" names no kind of hit.{faces} {_example(kinds)}{more}')
        amount, before, critical, normal, after = match.groups()
        number = 1 if amount is None else _NUMBERS[amount] if amount in _NUMBERS else int(amount)
        if number:
            counts[_place(before or after or "", bool(critical), kinds)] += number
            vague = vague if critical or normal or before or after else item
    if vague and any(number for number, kind in zip(counts, kinds, strict=True) if kind.critical):
        raise MeleeError(f'"{vague}" may or may not count the criticals. {_example(kinds)}')
    return tuple(counts), tuple(named)


def weapon_of(kind: Hit) -> str:
    """A hit is named by its weapon, if at all, and then one word."""
    return kind.name.rpartition(" ")[0]


def _place(weapon: str, critical: bool, kinds: Sequence[Hit]) -> int:
    places = {weapon_of(kind): place for place, kind in enumerate(kinds) if kind.critical == critical}
    fits = [name for name in places if key(name) == weapon] or [name for name in places if weapon in key(name)]
    if len(fits) == 1:
        return places[fits[0]]
    if fits:
        raise MeleeError(f"say which weapon each hit is from: {either(fits)}. {_example(kinds)}")
    problem = unknown("weapon in this fighter's hands", weapon, places) if any(places) else f'"{weapon}" is not read.'
    raise MeleeError(f"{problem} {_example(kinds)}")


def _example(kinds: Sequence[Hit]) -> str:
    first, last = "", ""
    if len(kinds) > 2:
        first, last = f"{weapon_of(kinds[0])} ", f"{weapon_of(kinds[-1])} "
    return f'Type the hits like "1 {first}critical, 2 {last}normal", or "none".'


# The odds of each move, once the dice are on the table. `advise` is `advice_rows` as a DataFrame.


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
    rules, exchanges = fights.rules_for([attacker, defender], ruleset), fights.length(exchanges)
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
