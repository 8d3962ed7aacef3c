"""What the choice of strike or block is worth, and how to make it at the table. Each function gives a DataFrame.

Every figure here is measured against best play. A fight that is too big for that to be worked out has no rows, and
is named in the table's `attrs["caveats"]`, which `melee.report` shows.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from statistics import fmean
from typing import Any

import pandas as pd

from melee.ask import fights
from melee.ask.about import carrying
from melee.ask.duel import Duel
from melee.ask.fights import Rules
from melee.ask.odds import Odds
from melee.ask.solve import solve
from melee.design import choices, cribs
from melee.design.cribs import RULES as RULES_OF_THUMB
from melee.design.cribs import Pair, given_up
from melee.engine import Exchanges, MeleeError, Play
from melee.engine.errors import TooBig, about
from melee.findings import willem_claims as _variants
from melee.model import registry
from melee.model.options import plays
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.present import parameters, words
from melee.present.crib import sheets

__all__ = ["RULES_OF_THUMB", "crib", "rules_of_thumb", "rulesets", "sheets", "variants", "worth"]

Several = Rules | Iterable[Rules] | None


def rulesets(given: Several, fighter: Fighter) -> list[Ruleset]:
    """Some rulesets of a fighter's game that have the choice, and leave it to best play. With none given, all such."""
    fights.rules_for([fighter], None)
    chosen = parameters.rulesets(given, fighter.game)
    if not given:
        chosen = [rules for rules in chosen if choices.offers(rules, fighter) and _plays_best(rules)] or chosen
    with about("rulesets" if given else "game"):
        for rules in chosen:
            choices.check(rules, fighter)
            if not _plays_best(rules):
                raise MeleeError(
                    f"{rules.label} sets how to play, which is what is varied here. Leave that option out."
                )
    return chosen


def _plays_best(rules: Ruleset) -> bool:
    return plays(rules.options) == ("best", "best")


def _by_name(given: Several, fighter: Fighter) -> dict[str, Ruleset]:
    return fights.by_row_name(rulesets(given, fighter))


def _odds(rules: Ruleset, pair: Pair, exchanges: Exchanges) -> Odds:
    return solve(Duel(*pair, rules, exchanges), detail=False, estimate=False)


def _given_up(pair: Pair, rules: Ruleset, play: Play, exchanges: Exchanges) -> tuple[float, float]:
    return given_up(pair, rules, play, lambda rules, pair: _odds(rules, pair, exchanges).edge)


class _Rows:
    """The rows of a table, and the fights that were too big to have any."""

    def __init__(self, *columns: str) -> None:
        self.columns = columns
        self.rows: list[Sequence[Any]] = []
        self.too_big: dict[str, list[str]] = {}

    @contextmanager
    def unless_too_big(self, rules: Ruleset, attacker: Fighter, defender: Fighter) -> Iterator[None]:
        try:
            yield
        except TooBig:
            self.too_big.setdefault(rules.title, []).append(f"{attacker.name} charging {defender.name}")

    def frame(self, rulesets: Iterable[Ruleset], fighters: Iterable[Fighter]) -> pd.DataFrame:
        caveats = [
            f"Under {title}, figures that are too big to work out with best play are left out for {_some(names)}."
            for title, names in self.too_big.items()
        ]
        return carrying(pd.DataFrame(self.rows, columns=self.columns), list(rulesets), fighters, caveats)


def _some(names: Iterable[str], most: int = 4) -> str:
    distinct = list(dict.fromkeys(names))
    if len(distinct) > most:
        distinct[most - 1 :] = [f"{len(distinct) - most + 1} other fights"]
    return words.listing(distinct)


@registry.one_question()
def rules_of_thumb(
    attacker: Fighter,
    defender: Fighter,
    rulesets: Several = None,
    exchanges: Exchanges = 1,
    tried: Mapping[str, Play] = RULES_OF_THUMB,
) -> pd.DataFrame:
    """The edge that each way to play gives up against best play: `as_charger`, `as_defender` and on `average`."""
    table = _Rows("ruleset", "rule", "as_charger", "as_defender", "average")
    for name, rules in (named := _by_name(rulesets, attacker)).items():
        with table.unless_too_big(rules, attacker, defender):
            for rule, play in tried.items():
                lost = _given_up((attacker, defender), rules, play, exchanges)
                table.rows.append((name, rule, *lost, fmean(lost)))
    return table.frame(named.values(), (attacker, defender))


@registry.one_question()
def worth(groups: Mapping[str, Sequence[Pair]], rulesets: Several = None, exchanges: Exchanges = 1) -> pd.DataFrame:
    """For each pair in some named groups of fights: the edge that always striking gives up, as the mean of the two
    sides, and the chance that both go down with best play and with nobody blocking."""
    table = _Rows("ruleset", "fights", "attacker", "defender", "striking_gives_up", "both_down", "both_down_striking")
    pairs = [(group, a, b) for group, listed in groups.items() for a, b in listed]
    if not pairs:
        raise MeleeError('There are no fights. Give some like {"This fight": [(attacker, defender)]}.')
    for name, rules in (named := _by_name(rulesets, pairs[0][1])).items():
        for group, a, b in pairs:
            with table.unless_too_big(rules, a, b):
                lost = fmean(_given_up((a, b), rules, "strike", exchanges))
                best, striking = (_odds(each, (a, b), exchanges) for each in (rules, rules.replace(play="strike")))
                table.rows.append((name, group, a.name, b.name, lost, best.both_down, striking.both_down))
    return table.frame(named.values(), (each for _, *pair in pairs for each in pair))


def crib(attacker: Fighter, defender: Fighter, rulesets: Several = None, exchanges: Exchanges = 1) -> pd.DataFrame:
    """One move for each count of criticals (C) and normal hits (N), with the weapon to use and what it can cost.

    It covers the charge's first move and, where strikes are set aside, its very last hit. For a ruleset that has no
    rows, `attrs["why_not"]` has the reason.
    """
    rows, why_not, exchanges = [], {}, fights.length(exchanges)
    for name, rules in _by_name(rulesets, attacker).items():
        fights.rules_for([attacker, defender], rules)
        with fights.running(rules, attacker, defender):
            try:
                cells = cribs.cells(attacker, defender, rules, exchanges)
            except TooBig:
                why_not[name] = "This fight is too big to list the best move for every roll."
            except choices.NotJustTurns:
                why_not[name] = "This rule does more in an exchange than strike and block, so hits don't settle a move."
            else:
                rows += [(name, moment, side, *cell) for moment, side, cell in cells]
                if not cells:
                    why_not[name] = "Nobody chooses to strike or block in the first exchange of this fight."
    table = pd.DataFrame(rows, columns=["ruleset", "moment", "side", *cribs.Cell._fields])
    table.attrs["why_not"] = why_not
    return table


@registry.one_question()
def variants(ruleset: Rules, fighters: Iterable[Fighter], yardstick: Fighter, exchanges: Exchanges = 1) -> pd.DataFrame:
    """A row for each variant of a rule and each fight, where each fighter charges `yardstick` and is charged by it.

    Where few fighters would feel a variant, all are `given` what it needs, both before and after.
    """
    rules, fighters = fights.rules_for([yardstick], parameters.ruleset(ruleset)), list(fighters)
    for each in fighters:
        fights.rules_for([each, yardstick], rules)
    table = _Rows(
        *("variant", "setting", "attacker", "defender"),
        *("edge_before", "edge_after", "both_down_before", "both_down_after", "by", "given"),
    )
    for option, value, variant in _variants.of(rules):
        varied = rules.replace(**{option: value})
        pairs = (pair for each in map(variant.give, fighters) for pair in ((each, yardstick), (yardstick, each)))
        for a, b in dict.fromkeys(pairs):
            with table.unless_too_big(rules, a, b):
                before, after = (_odds(each, (a, b), exchanges) for each in (rules, varied))
                figures = (before.edge, after.edge, before.both_down, after.both_down)
                table.rows.append(
                    (variant.label, f"{option}={value}", a.name, b.name, *figures, variant.by, variant.given)
                )
    return table.frame([rules], [*fighters, yardstick])
