"""Do the authors' claims hold?"""

from collections import Counter
from functools import cached_property
from typing import Any

import pandas as pd

from melee.analysis.claims.ledger import Claim, Verdict, claims_of, games_with_claims
from melee.games import registry
from melee.games.cells import OneOf
from melee.present import blocks, charts, parameters, study, words
from melee.present.blocks import Block
from melee.present.canvas import Chart, Look
from melee.rosters.load import load_fighters

_COLOURS = dict(zip(Verdict, ("#1B7837", "#A6DBA0", "#762A83", "#D5D5D5"), strict=True))
_PLURAL = dict(zip(Verdict, ("hold", "hold in part", "fail", "can't be measured"), strict=True))


class Claims:
    """The ledger: each claim with its figures and its computed verdict."""

    def __init__(self, *, games: Any = ()) -> None:
        known = tuple(games_with_claims())
        self._games = [registry.game(name) for name in parameters.several("games", games or known, OneOf(known).read)]
        self._rulesets = [rules for rules in registry.shipped().values() if rules.game in self._games]

    @cached_property
    def _claims(self) -> dict[str, list[Claim]]:
        return {game.title: claims_of(game.name) for game in self._games}

    @cached_property
    def ledger(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "game": game,
                "by": claim.by,
                "claim": claim.says,
                "test": claim.test,
                "figures": " ".join(claim.figures),
                "verdict": str(claim.verdict),
                "rests_on": claim.rests_on,
                "another_reading_flips_it": claim.flips,
            }
            for game, claims in self._claims.items()
            for claim in claims
        )

    @cached_property
    def _finding(self) -> str:
        counts = Counter(self.ledger["verdict"])
        parts = (words.counted(counts[each], each, _PLURAL[each]) for each in Verdict if counts[each])
        return f"Of {words.counted(len(self.ledger), 'claim')}, {words.listing(parts)}"

    def answer(self) -> Block:
        resting, flipping = (self.ledger["rests_on"] != "").sum(), self.ledger["another_reading_flips_it"].sum()
        return blocks.answer(
            f"{self._finding}.",
            "The authors wrote in words, from play. The test of each claim is ours, and is stated beside it.",
            f"Verdicts that rest on our reconstruction of a rule: {resting}. Verdicts that another fair reading would "
            f"change: {flipping}.",
            blocks.note(study.cautions(self._rulesets)),
        )

    def verdicts_chart(self) -> Chart:
        shares = pd.crosstab(self.ledger["game"], self.ledger["verdict"], normalize="index")
        data = shares.reindex(index=list(self._claims), columns=list(map(str, Verdict)), fill_value=0.0)
        labels = [f"{game}: {len(claims)}" for game, claims in self._claims.items()]
        parts = {str(each): Look(each.capitalize(), _COLOURS[each]) for each in Verdict}
        shows = "Each game's number of claims, and the share with each verdict."
        return charts.stacked(data.reset_index(), labels, parts, self._finding, shows, study.cautions(self._rulesets))

    def entries(self) -> Block:
        games = (
            blocks.stack(blocks.heading(game, 2), self._rules(game), *map(_entry, claims))
            for game, claims in self._claims.items()
        )
        whole = blocks.tag(
            '<p class="downloads">Save the whole ledger as {}</p>', blocks.csv_link(self.ledger, "claims")
        )
        return blocks.stack(*games, whole)

    def _rules(self, game: str) -> Block:
        own = {rules.title: rules.summary for rules in self._rulesets if rules.game.title == game}
        return blocks.folded("The rules that these claims are about", blocks.definitions(own))

    def small_print(self) -> Block:
        terms = words.terms(
            "Exchange", "To the finish", "Down", "Hurt", "Edge", "No reply", "Points", "Mirror match", "Role"
        )
        terms["Holds in part"] = "The test has several parts, and some of them pass."
        fighters = [fighter for game in self._games for fighter in load_fighters(game.name).values()]
        return study.small_print(terms, self._rulesets, fighters)


def _entry(claim: Claim) -> Block:
    readings = [f"{reading.rstrip('.')}: {verdict}." for reading, verdict in claim.readings]
    flips = "Another reading changes the verdict" if claim.flips else "Other readings give the same verdict"
    return blocks.tag(
        '<section class="claim" style="border-left:.3rem solid {};padding-left:.8rem">{}</section>',
        _COLOURS[claim.verdict],
        blocks.stack(
            blocks.heading(claim.says),
            blocks.tag("<p><strong>{}.</strong> Claimed by {}.</p>", claim.verdict.capitalize(), claim.by),
            f"Our test: {claim.test}",
            blocks.bullets(claim.figures) if claim.figures else None,
            blocks.note(f"What it rests on: {claim.rests_on}" if claim.rests_on else ""),
            blocks.folded(flips, blocks.bullets(readings)) if readings else None,
        ),
    )
