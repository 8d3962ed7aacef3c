"""More questions about two fighters. Each gives a DataFrame with the columns of `melee.compare`, or says its own."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pandas as pd

from melee.ask import fights
from melee.ask.about import About
from melee.ask.duel import Duel
from melee.ask.fights import Rules
from melee.ask.odds import Effort
from melee.ask.solve import solve, table
from melee.ask.sweep import swept
from melee.engine import SIDES, Exchanges, MeleeError
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.present.words import stat_name

__all__ = ["by_exchange", "injuries", "mirror_matches", "one_step_better"]

Several = Rules | Iterable[Rules] | None


def one_step_better(
    attacker: Fighter, defender: Fighter, rulesets: Several = None, exchanges: Exchanges = 1
) -> pd.DataFrame:
    """What one more attack, one step of skill and one point of charge bonus are each worth to the charger alone.

    A row for each `ruleset` and `step`, with the edge `before`, the `edge` after, the `gain` and `exact`. A step that
    the game lacks has no row. From the top of a scale, as from the best skill there is, it is the step that led there.
    """
    chosen = fights.listed_for([attacker, defender], rulesets)
    game, fighters = chosen[0].game, {}
    if game.attacks and attacker.has("A"):
        fighters["attack"] = _step(attacker, "A", attacker.stat("A"), 1)
    if game.skills and attacker.has("WS"):
        better = 1 if game.skills[-1] > game.skills[0] else -1
        fighters[f"step of {stat_name(attacker, 'WS')}"] = _step(attacker, "WS", attacker.stat("WS"), better)

    rows = []
    for name, rules in zip(fights.row_names(chosen), chosen, strict=True):
        steps = {f"{which} {what}": [(each, rules) for each in pair] for what, (which, pair) in fighters.items()}
        which, pair = _step(rules, "charge_bonus", rules.options.charge_bonus, 1)
        steps[f"{which} point of bonus"] = [(attacker, each) for each in pair]
        for step, ends in steps.items():
            before, after = (solve(Duel(each, defender, under, exchanges)) for each, under in ends)
            figures = {"before": before.edge, "edge": after.edge, "gain": after.edge - before.edge}
            rows.append({"ruleset": name, "step": step, **figures, "exact": before.exact and after.exact})
    return _about(pd.DataFrame(rows), Duel(attacker, defender, None, exchanges), chosen)


def _about(found: pd.DataFrame, duel: Duel, rulesets: list[Ruleset]) -> pd.DataFrame:
    named = fights.by_row_name(rulesets)
    left_out = {name: duel.replace(ruleset=rules).not_modelled() for name, rules in named.items()}
    found.attrs = About(named, duel.fighters, left_out).attrs()
    return found


def _step(thing: Any, name: str, now: int, better: int) -> tuple[str, tuple[Any, Any]]:
    """Words for which step it is, and a fighter or a ruleset before and after it."""
    try:
        return "One more", (thing, thing.replace(**{name: now + better}))
    except MeleeError:
        return "The last", (thing.replace(**{name: now - better}), thing)


def mirror_matches(roster: Any, ruleset: Rules, exchanges: Exchanges = 1) -> pd.DataFrame:
    """Each fighter of a roster charging a copy of itself, with its `fighter` and `role`."""
    fighters = list(roster.values() if hasattr(roster, "values") else roster)
    columns = (*Duel.COLUMNS, "expected_exchanges", *Effort._fields)
    labels = ({"fighter": each.name, "role": each.role} for each in fighters)
    return table((Duel(each, each, ruleset, exchanges) for each in fighters), labels, columns)


def by_exchange(attacker: Fighter, defender: Fighter, rulesets: Several = None, most: int = 4) -> pd.DataFrame:
    """A fight that stops after 1 to `most` `exchanges`, with the chance that it is `over` by then."""
    lengths = range(1, fights.whole("most", most, 1, 100) + 1)
    found = swept(Duel(attacker, defender), rulesets, {"exchanges": lengths})
    found.insert(found.columns.get_loc("edge") + 1, "over", 1 - found["both_standing"])
    found.attrs["percentages"] = ["over"]
    return found


def injuries(attacker: Fighter, defender: Fighter, rulesets: Several = None, exchanges: Exchanges = 1) -> pd.DataFrame:
    """How each `side` ends up: a row for each `ruleset` and side, and a column for each state, from unhurt to worst."""
    chosen = fights.listed_for([attacker, defender], rulesets)
    rows, severity = [], {"Unhurt": (False, False, False, 0, "")}
    for name, rules in zip(fights.row_names(chosen), chosen, strict=True):
        fight = fights.set_up(rules, attacker, defender)
        odds = solve(Duel(attacker, defender, rules, exchanges))
        for side in SIDES:
            chances: dict[str, float] = defaultdict(float)
            for ends, chance in odds.ends.items():
                now = ends[side]
                hurt = bool(now.down or fight.harm(side, now)[0])
                state = _state(now) if hurt else "Unhurt"
                severity[state] = (now.down, hurt, state != _STILL_UP, getattr(now, "status", 0), state)
                chances[state] += chance
            rows.append({"ruleset": name, "side": ("attacker", "defender")[side], "exact": odds.exact, **chances})
    states = sorted(severity, key=severity.__getitem__)
    found = pd.DataFrame(rows, columns=["ruleset", "side", *states, "exact"]).fillna(dict.fromkeys(states, 0.0))
    return _about(found, Duel(attacker, defender, None, exchanges), chosen)


_STILL_UP = "Wounded"


def _state(condition: Any) -> str:
    """Of a fighter that is hurt."""
    injury = str(getattr(condition, "injury", "standing"))
    if injury != "standing":
        return injury[0].upper() + injury[1:]
    return "Down" if condition.down else _STILL_UP
