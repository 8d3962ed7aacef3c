"""Where the odds of a duel come from."""

from collections import defaultdict

import pandas as pd

from melee.ask import fights, solve
from melee.ask.duel import Duel
from melee.ask.fights import Rules
from melee.ask.odds import percent
from melee.engine import Exchanges
from melee.engine.census import Census, Event
from melee.loop.explained import Explained
from melee.model import registry
from melee.model.profiles import Fighter

WHOSE = "A roll is listed under the fighter whose turn or blow it belongs to, so a save is under the one who struck."


@registry.one_question()
def why(attacker: Fighter, defender: Fighter, ruleset: Rules | None = None, exchanges: Exchanges = 1) -> Explained:
    """What to expect of each labelled roll and choice in a `duel` with these arguments, exactly.

    A row has the `side`, the roll's `label`, an `outcome` and how many of it are `expected` in one fight. The outcomes
    are its "dice", and each thing that it counts or result that it names. `side` is that of `opposed`, or of the latest
    `acts` or `say`, and is empty if the rule names none.
    """
    duel = Duel(attacker, defender, ruleset, exchanges)
    odds = solve.solve(duel, estimate=False)
    with fights.running(duel.ruleset, attacker, defender, estimated_by="melee.narrate with several seeds"):
        events = _in_the_plural(Census(duel.set_up(), duel.exchanges).take())
    rows = [("" if side is None else side.name.lower(), *words, times) for (side, *words), times in events.items()]
    labels = list(dict.fromkeys(row[1] for row in rows))
    rows.sort(key=lambda row: (row[0] or "neither", labels.index(row[1])))
    table = pd.DataFrame(rows, columns=["side", "label", "outcome", "expected"])
    wins = f"the attacker wins {percent(odds.attacker_wins)} and the defender {percent(odds.defender_wins)}"
    return Explained.of(table, f"{odds.heading}: {wins}. On average, in one fight:", [WHOSE, *odds.notes])


def _in_the_plural(events: dict[Event, float]) -> dict[Event, float]:
    """A told fight says "1 hit" and "2 hits", which are one thing."""
    known, found = {event.outcome for event in events}, defaultdict[Event, float](float)
    for event, times in events.items():
        plural = next((event.outcome + end for end in ("s", "es") if event.outcome + end in known), event.outcome)
        found[event._replace(outcome=plural)] += times
    return found
