"""The question "I rolled this: strike or block?"."""

from collections.abc import Iterator

from melee.ask import fights
from melee.ask.odds import for_how_long, percent
from melee.calculator.answer import FIGURES, Answer, Row
from melee.calculator.asked import Asked, title_of
from melee.calculator.fields import Field, one_of, values
from melee.design import choices
from melee.design.advise import advice_rows
from melee.engine import SIDES, Side, Turns
from melee.engine.exact.fold import chances

_NAMES = ("Attacker", "Defender")
_LETTERS = "ad"


def advice(asked: Asked) -> Iterator[Answer]:
    a, d, rules, link = asked.attacker, asked.defender, asked.chosen, asked.link
    earlier, exchanges = fights.whole("exchange", link["earlier"]), fights.length(link["exchanges"])
    turns = choices.in_hand(rules, a, d, earlier)[1][0]
    counters = [fields(turns, side) for side in SIDES for fields in (_hit_fields, _strike_fields)]
    answer = Answer(each_row="Move", fields=[field for group in counters for field in group])
    yield answer

    a_hits, a_strikes, d_hits, d_strikes = (_counted(values(group, link)) for group in counters)
    moves = advice_rows(
        a,
        d,
        rules,
        a_hits,
        d_hits,
        turn=link["turn"] or None,
        attacker_strikes=a_strikes,
        defender_strikes=d_strikes,
        exchanges=exchanges,
        earlier_exchanges=earlier,
    )
    side = moves[0]["side"]
    mover, other = (a, "defender") if side == "attacker" else (d, "attacker")
    best, *others = (
        f"{move['move']}, it wins {percent(move[f'{side}_wins'])} and loses {percent(move[f'{other}_wins'])}."
        for move in moves
    )
    answer.title = f"{a.name} against {d.name}, {title_of(rules)}, {for_how_long(exchanges)}: the {side} to move"
    answer.headline = " If it ".join([f"The best move for {mover.name} (the {side}): if it {best}", *others[:1]])
    for move in moves:
        label = move["move"][0].upper() + move["move"][1:]
        answer.rows.append(Row(move["move"], label, {name: move[name] for name in FIGURES}, move["best"]))
    answer.notes = [_position("Attacker", a_hits, a_strikes), _position("Defender", d_hits, d_strikes), *asked.notes]
    answer.notes.append("The best move is first. The odds assume best play after it, unless an option says otherwise.")
    if "not_modelled" in moves[0]:
        answer.notes.append(f"Not modelled: {moves[0]['not_modelled']}.")
    yield answer


def _counter(turns: Turns, side: Side, place: int, group: str, label: str, usual: int) -> Field:
    most, name = max(hand.unspent[place] for hand in chances(turns.hands[side])), turns.hits[side][place].name
    return one_of(
        f"{_LETTERS[side]}_{group}.{name}", f"{_NAMES[side]}{label}: {name}", range(most + 1), min(usual, most)
    )


def _hit_fields(turns: Turns, side: Side) -> list[Field]:
    """Until the reader says otherwise, each side has one normal hit."""
    kinds = turns.hits[side]
    normal = next((place for place, kind in enumerate(kinds) if not kind.critical), None)
    return [_counter(turns, side, place, "hits", "", int(place == normal)) for place in range(len(kinds))] + [
        one_of(f"{_LETTERS[side]}_marks.{mark}", f"{_NAMES[side]}: {mark}", {"0": "no", "yes": "yes"})
        for mark in turns.marks[side]
    ]


def _strike_fields(turns: Turns, side: Side) -> list[Field]:
    places = range(len(turns.hits[side])) if turns.settle else ()
    return [_counter(turns, side, place, "strikes", ", set aside", 0) for place in places]


def _counted(given: dict[str, str]) -> dict[str, str]:
    """By the name of each kind of hit, or of a mark."""
    return {key.partition(".")[2]: number.replace("yes", "1") for key, number in given.items() if number != "0"}


def _position(side: str, hits: dict[str, str], strikes: dict[str, str]) -> str:
    held, struck = (", ".join(f"{number} × {name}" for name, number in each.items()) for each in (hits, strikes))
    return f"{side}'s unspent hits: {held or 'none'}." + (f" Set aside: {struck}." if struck else "")
