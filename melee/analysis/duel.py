"""Exact odds for two fighters."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from melee.analysis import fights
from melee.analysis.fights import Rules
from melee.analysis.play import simulate
from melee.analysis.results import Effort, Odds, Simulation
from melee.engine import Exchanges, limits
from melee.engine.errors import TooBig
from melee.engine.exact.fields import FIELDS
from melee.engine.exact.solver import Solution, Solver
from melee.engine.memo import Memo
from melee.games import registry
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd

_DUELS, _ESTIMATES = Memo(megabytes=32), Memo(megabytes=4)


def duel(attacker: Fighter, defender: Fighter, ruleset: Rules | None = None, exchanges: Exchanges = 1) -> Odds:
    """The exact odds when `attacker` charges `defender`, after a number of exchanges or at the `"finish"`."""
    rules, exchanges = fights.rules_for(attacker, defender, ruleset), fights.length(exchanges)
    key = None if fights.written_by_user(rules, attacker, defender) else (rules, attacker, defender, exchanges)
    odds = _DUELS.get(key)
    if odds is None:
        odds = as_odds(rules, attacker, defender, exchanges, *fights.solve(rules, attacker, defender, exchanges, True))
        if key:
            _DUELS.put(key, odds, 1500 + 200 * len(odds.ends))
    return odds


def exact_or_estimated(
    attacker: Fighter, defender: Fighter, ruleset: Rules | None = None, exchanges: Exchanges = 1
) -> Odds:
    """`duel` or, for a fight that is too big for that, a seeded `Simulation`. For tables, which must have every row."""
    rules, exchanges = fights.rules_for(attacker, defender, ruleset), fights.length(exchanges)
    key = None if fights.written_by_user(rules, attacker, defender) else (rules, attacker, defender, exchanges)
    if key and (estimate := _ESTIMATES.get(key)):
        return estimate
    try:
        return duel(attacker, defender, rules, exchanges)
    except TooBig:
        estimate = simulate(attacker, defender, rules, exchanges, limits.ESTIMATE_TRIALS)
        return _ESTIMATES.put(key, estimate, 1500 + 200 * len(estimate.ends)) if key else estimate


def as_odds(
    rules: Ruleset, attacker: Fighter, defender: Fighter, exchanges: Exchanges, solver: Solver, solution: Solution
) -> Odds:
    chances, states = solution.ends[0], solver.space.states
    return Odds(
        attacker,
        defender,
        rules,
        exchanges,
        fights.not_modelled(rules, attacker, defender, exchanges=exchanges),
        **dict(zip(FIELDS, solution.fields[0].tolist(), strict=True)),
        expected_exchanges=float(solution.exchanges[0]),
        effort=Effort(*solution.effort[0].tolist()),
        ends={states[index]: float(chances[index]) for index in (chances > 0).nonzero()[0].tolist()},
    )


def compare(
    attacker: Fighter, defender: Fighter, rulesets: Rules | Iterable[Rules] | None = None, exchanges: Exchanges = 1
) -> "pd.DataFrame":
    """One fight under several rulesets (by default all of the game's), a row each."""
    import pandas as pd

    chosen = fights.listed(rulesets, fights.rules_for(attacker, defender, None).game.name)
    rows = []
    for name, rules in zip(fights.row_names(chosen), chosen, strict=True):
        odds = exact_or_estimated(attacker, defender, rules, exchanges)
        figures = {field: getattr(odds, field) for field in (*FIELDS, "expected_exchanges")} | odds.effort._asdict()
        notes = {"not_modelled": ", ".join(odds.not_modelled), "caveat": odds.caveat}
        estimate = odds.estimate if isinstance(odds, Simulation) else ""
        rows.append({"ruleset": name, **figures, **notes, "exact": odds.exact, "estimate": estimate})
    table = pd.DataFrame(rows)
    table.attrs["rulesets"] = fights.labels(chosen)
    return table.drop(columns=[column for column in ("caveat", "estimate") if not table[column].any()])


def rulesets(game: str | None = None) -> "pd.DataFrame":
    """Every ruleset, or those of one game: its name, game, source, evidence, and its options with their defaults."""
    import pandas as pd

    return pd.DataFrame(
        {
            "name": rules.name,
            "game": rules.game.name,
            "source": rules.source,
            "evidence": rules.evidence,
            "options": dict(rules.options),
            "author": rules.author,
            "summary": rules.summary,
        }
        for rules in registry.rulesets_of(game)
    )
