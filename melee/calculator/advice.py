"""The question "I rolled this: strike or block?"."""

from collections.abc import Iterator

from melee.ask import fights
from melee.ask.odds import for_how_long, percent
from melee.calculator import answer as failures
from melee.calculator import fields
from melee.calculator.answer import FIGURES, Answer, Row
from melee.calculator.asked import Asked, about_the_fighters, title_of
from melee.calculator.fields import Field, Link
from melee.calculator.questions import LENGTH
from melee.design import choices
from melee.design.advise import advice_rows
from melee.engine import SIDES, Side, Turns
from melee.engine.exact.fold import chances

FIELDS = [
    fields.one_of("earlier", "Which exchange", {"0": "the charge", "1": "the second", "2": "the third"}),
    fields.one_of("turn", "Whose move", {"": "whoever is first", "attacker": "attacker", "defender": "defender"}),
    Field(**LENGTH | {"label": "Look ahead"}),
]
_NAMES = ("Attacker", "Defender")
_LETTERS = "ad"


def advice(asked: Asked) -> Iterator[Answer]:
    a, d, rules, given = asked.attacker, asked.defender, asked.chosen, fields.values(FIELDS, asked.link)
    earlier, exchanges = fights.whole("exchange", given["earlier"]), fights.length(given["exchanges"])
    turns = choices.in_hand(rules, a, d, earlier)[1][0]
    hits, strikes = [_hit_fields(turns, side) for side in SIDES], [_strike_fields(turns, side) for side in SIDES]
    answer = Answer(each_row="Move", fields=[*hits[0], *strikes[0], *hits[1], *strikes[1]])
    yield answer

    held, struck = ([_counted(each, asked.link) for each in both] for both in (hits, strikes))
    if not any(held):
        answer.problem = "Nobody has a hit to spend, so there is no move. Say what was rolled."
        yield answer
        return
    try:
        moves = advice_rows(
            a,
            d,
            rules,
            *held,
            turn=given["turn"] or None,
            attacker_strikes=struck[0],
            defender_strikes=struck[1],
            exchanges=exchanges,
            earlier_exchanges=earlier,
        )
    except Exception as error:
        answer.problem = failures.explain(error)
    else:
        best, mover = moves[0], moves[0]["side"]
        answer.title = f"{a.name} against {d.name}, {title_of(rules)}, {for_how_long(exchanges)}: the {mover} to move"
        answer.headline = (
            f"At its best the {mover} {best['move']}, and wins {percent(best[f'{mover}_wins'])} of the time."
        )
        for move in moves:
            label = move["move"][0].upper() + move["move"][1:]
            answer.rows.append(Row(move["move"], label, move["best"], {name: move[name] for name in FIGURES}))
        answer.notes = [_position(side, held[side], struck[side]) for side in SIDES] + about_the_fighters(asked)
        answer.notes.append(
            "The best move is first. The odds assume best play after it, unless an option says otherwise."
        )
        if "not_modelled" in best:
            answer.notes.append(f"Not modelled: {best['not_modelled']}.")
    yield answer


def _counter(turns: Turns, side: Side, place: int, group: str, label: str, usual: int) -> Field:
    most, name = max(hand.unspent[place] for hand in chances(turns.hands[side])), turns.hits[side][place].name
    key = f"{_LETTERS[side]}_{group}.{name}"
    return fields.one_of(key, f"{_NAMES[side]}{label}: {name}", range(most + 1), min(usual, most))


def _hit_fields(turns: Turns, side: Side) -> list[Field]:
    """Until the reader says otherwise, each side has one normal hit."""
    kinds = turns.hits[side]
    normal = next((place for place, kind in enumerate(kinds) if not kind.critical), None)
    found = [_counter(turns, side, place, "hits", "", int(place == normal)) for place in range(len(kinds))]
    for mark in turns.marks[side]:
        found.append(
            fields.one_of(f"{_LETTERS[side]}_marks.{mark}", f"{_NAMES[side]}: {mark}", {"0": "no", "yes": "yes"})
        )
    return found


def _strike_fields(turns: Turns, side: Side) -> list[Field]:
    places = range(len(turns.hits[side])) if turns.settle else ()
    return [_counter(turns, side, place, "strikes", ", set aside", 0) for place in places]


def _counted(counters: list[Field], link: Link) -> list[str]:
    """As `advise` reads them: "2 Chainsword hit", or for a mark its name."""
    found = []
    for key, number in fields.values(counters, link).items():
        name = key.partition(".")[2]
        if number != "0":
            found.append(name if number == "yes" else f"{number} {name}")
    return found


def _position(side: Side, held: list[str], struck: list[str]) -> str:
    aside = f" Set aside: {', '.join(struck)}." if struck else ""
    return f"{_NAMES[side]}'s unspent hits: {', '.join(held) or 'none'}.{aside}"
