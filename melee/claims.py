"""What the games' authors claim, each claim with our test of it and a computed verdict."""

from collections.abc import Iterable

import pandas as pd

from melee.ask import fights
from melee.ask.about import About
from melee.findings.claims import Claim, Verdict, claims_of, games_with_claims
from melee.model import registry
from melee.model.cells import OneOf
from melee.model.ruleset import Ruleset
from melee.present import parameters

__all__ = ["VERDICTS", "games", "ledger", "rulesets"]

VERDICTS = tuple(map(str, Verdict))


def games(given: str | Iterable[str] = ()) -> list[str]:
    """The names of some games that have claims. With none given, all of them."""
    known = tuple(games_with_claims())
    return parameters.several("games", given or known, OneOf(known).read)


def rulesets(given: str | Iterable[str] = ()) -> list[Ruleset]:
    """The rules that these games' claims are about."""
    return [rules for name in games(given) for rules in registry.shipped().values() if rules.game.name == name]


@registry.one_question()
def ledger(given: str | Iterable[str] = ()) -> pd.DataFrame:
    """A row for each claim about these games. `figures` and `readings` hold a line each."""
    table = pd.DataFrame(_row(registry.game(name).title, claim) for name in games(given) for claim in claims_of(name))
    table.attrs = About(fights.by_row_name(rulesets(given)), (), {}).attrs()
    return table


def _row(game: str, claim: Claim) -> dict[str, object]:
    return {
        "game": game,
        "by": claim.by,
        "claim": claim.says,
        "test": claim.test,
        "figures": "\n".join(claim.figures),
        "verdict": str(claim.verdict),
        "rests_on": f"{claim.rests_on} {claim.given}".strip(),
        "another_reading_flips_it": claim.flips,
        "rests_on_our_rule": bool(claim.rests_on),
        "readings": "\n".join(f"{reading} Verdict: {verdict}." for reading, verdict in claim.readings),
    }
