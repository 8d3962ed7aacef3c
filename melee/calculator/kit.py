"""The questions about prices: the attacker's best kit against the defender, and what each item is worth."""

from collections.abc import Iterator
from statistics import mean

from melee.ask import fights, loadouts
from melee.ask.odds import for_how_long
from melee.calculator.answer import Answer, Row
from melee.calculator.asked import Asked, title_of
from melee.calculator.fields import armoury
from melee.model.ruleset import Game
from melee.present.terminal import notes


def usual_budget(game: Game) -> int:
    """The average price of a weapon. A larger budget takes much longer."""
    return round(mean([each.cost for each in armoury(game).values() if each.cost] or [0]))


def best_kit(asked: Asked) -> Iterator[Answer]:
    budget, length = fights.whole("Budget", asked.link["budget"]), fights.length(asked.link["length"])
    found = loadouts.loadout_rows(asked.attacker, budget, asked.defender, asked.chosen, None, length)
    columns = {"cost": "Cost", "edge": "Edge", "edge_charging": "Edge if it charges", "edge_charged": "If charged"}
    answer = _answer(asked, f"The best kit for up to {budget}", columns, found)
    best = answer.rows[-1]
    answer.headline = f"The best kit for up to {budget} is {best.label}, for an edge of {best.cell('edge')}."
    answer.notes.insert(0, "Each row beats all kit that costs no more.")
    yield answer


def prices(asked: Asked) -> Iterator[Answer]:
    found = loadouts.item_rows(asked.attacker, asked.defender, asked.chosen, None, fights.length(asked.link["length"]))
    columns = {"cost": "Cost", "gain": "Edge that it adds", "worth": "Fair price"}
    answer = _answer(asked, "What each item is worth", columns, found)
    best, beside = max(answer.rows, key=lambda row: row.figures["gain"]), loadouts.kit_of(asked.attacker).beside
    answer.headline = f"{best.label} adds the most edge: {best.cell('gain')}, at a cost of {best.cell('cost')}."
    answer.notes[:0] = [
        f"Each item is the fighter's only kit, but for its {beside}." if beside else "Each item is its only kit.",
        "What it adds is over the least that the fighter may carry. The fair prices share out what all the items cost.",
    ]
    yield answer


def _answer(asked: Asked, what: str, columns: dict[str, str], found: loadouts.Rows) -> Answer:
    length = for_how_long(fights.length(asked.link["length"]))
    title = f"{what}: {asked.attacker.name} against {asked.defender.name}, {title_of(asked.chosen)}, {length}"
    answer = Answer(title, each_row="Kit", columns=columns, notes=[*found.attrs["rulings"], *asked.notes])
    answer.notes += notes(found.attrs["not_modelled"], found.attrs["caveats"])
    for row in found.rows:
        label = ", ".join(row[part] for part in ("item", "weapons", "armour") if row.get(part)) or "Nothing"
        answer.rows.append(Row(label, label, {name: row[name] for name in columns}, exact=row["exact"]))
    return answer
