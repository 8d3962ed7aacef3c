"""Which fights to play to tell two rules apart, and how many; with a log to fill in and a sheet to print."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from melee import report
from melee.ask import fights
from melee.ask.fights import Rules
from melee.design.measures import Scorer
from melee.engine import Exchanges, MeleeError
from melee.loop import sample_size
from melee.loop.explained import Explained, two_rules
from melee.loop.log import WINNERS
from melee.loop.playtest import outcome_chances
from melee.model import output, registry
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.present import blocks, parameters, rule_card, words

MOST_FIGHTS, MOST_SET_UPS = 2_000, 20
LOG, SHEET = "playtest-log.csv", "playtest-sheet.html"
_TALLY = '<tr><th style="border:1px solid;padding:1.5em .5em;width:7em">{}</th><td style="border:1px solid"></td></tr>'


class Plan(Explained):
    """`save` writes the log and the sheet for its first row."""

    _metadata = [*Explained._metadata, "rulesets", "fighters"]  # noqa: RUF012
    rulesets: tuple[Ruleset, Ruleset]
    fighters: tuple[Fighter, Fighter]

    def save(self, folder: str | os.PathLike[str] = ".") -> list[Path]:
        """Write playtest-log.csv and playtest-sheet.html in a folder. A filled-in log is never replaced."""
        if self.empty:
            raise MeleeError(f"There is nothing to write. {self.headline}")
        files, place = self._files(), Path(folder).expanduser()
        output.write_all(place, files)
        return [place / name for name in files]

    def best(self, count: int) -> "Plan":
        """The same plan, with only so many set-ups."""
        return Plan(self.head(count)).__finalize__(self)

    def details(self) -> blocks.Block:
        if self.empty:
            return report.stack()
        log, sheet = self._files().values()
        links = (
            blocks.download("the blank log", LOG, blocks.data_uri("text/csv", log)),
            blocks.download("the sheet to print", SHEET, blocks.data_uri("text/html", sheet)),
        )
        headings = {name: words.label(name) for name in self.columns[:4]}
        saving = report.html("<p>Save {} and {}, which has both cards.</p>", *links)
        return report.stack(saving, report.table(self.copy(), "The quickest set-ups", headings))

    def _files(self) -> dict[str, bytes]:
        first = self.iloc[0]
        set_up = first[["attacker", "defender", "exchanges"]].to_dict()
        log = pd.DataFrame([{**set_up, "rule": "", "winner": ""}] * first["fights"])
        return {LOG: blocks.as_csv(log), SHEET: self._sheet(first["exchanges"], first["fights"]).encode()}

    def _sheet(self, exchanges: Exchanges, count: int) -> str:
        until = "someone is down" + (
            "" if exchanges == "finish" else f", or for {words.counted(exchanges, 'exchange')}"
        )
        steps = [
            "Pick one of the two rules, and play every fight by its card. To try both, fill in a sheet for each.",
            f"{self.fighters[0].name} is the attacker, and has just charged. Both start unhurt. Fight until {until}.",
            f"Do so {words.counted(count, 'time')}. Mark who won each fight, and keep every one, however odd.",
            f"Type the results into {LOG}, for melee.playtest.",
        ]
        weapons = {each.name: words.stat_line(each) for fighter in self.fighters for each in fighter.weapons}
        profiles = {each.name: words.stat_line(each) for each in self.fighters} | weapons
        body = report.html(
            '<section class="sheet rule-card "><h1 class="card-title">A playtest</h1>{}<ol>{}</ol>{}'
            '<p>Rule played: ____________________</p><table style="width:100%;border-collapse:collapse">'
            "<caption>Who won</caption>{}</table>{}</section>",
            report.stack(self.headline),
            report.stack(*(report.html("<li>{}</li>", step) for step in steps)),
            report.stack(*(report.html("<p><b>{}.</b> {}</p>", *pair) for pair in profiles.items())),
            report.stack(*(report.html(_TALLY, name.capitalize()) for name in WINNERS)),
            report.note(report.cautions(self.rulesets, self.fighters)),
        )
        cards = (rule_card.card(rules, *self.fighters) for rules in self.rulesets)
        return rule_card.printable("A playtest", str(report.stack(body, *cards).html))


@registry.one_question()
def plan_playtest(
    first: Rules, second: Rules, roster: Any = None, exchanges: Exchanges | Iterable[Exchanges] = (1, "finish")
) -> Plan:
    """The set-ups that tell the rules `first` and `second` apart soonest, the quickest first.

    A set-up is an `attacker` and a `defender` of the `roster`, and one of the lengths in `exchanges`. With so many
    `fights` of it, the rule under which the results are likelier is the true one 9 times in 10, whichever is true.
    """
    rules, titles = two_rules(first, second)
    lengths = parameters.several("exchanges", exchanges, fights.length)
    scorer = Scorer(fights.roster_of(roster, rules[0].game.name))
    set_ups = [(*pair, length) for length in lengths for pair in scorer.pairings()]
    odds, (one, other) = outcome_chances(rules, set_ups)
    known = (odds["exact"] & odds["attacker_wins"].notna()).to_numpy().reshape(2, -1).all(axis=0)
    bounds = {at: sample_size.at_least(one[at], other[at]) for at in known.nonzero()[0].tolist()}

    quickest: list[tuple[int, int]] = []
    for at in sorted(bounds, key=bounds.__getitem__):
        most = quickest[-1][0] - 1 if len(quickest) == MOST_SET_UPS else MOST_FIGHTS
        if bounds[at] > most or not most:
            break
        if count := sample_size.fights_needed(one[at], other[at], most):
            quickest = sorted([*quickest, (count, at)], key=lambda each: each[0])[:MOST_SET_UPS]

    columns = ["attacker", "defender", "exchanges", "fights", "wins_under_first", "wins_under_second"]
    rows = [
        (set_ups[at][0].name, set_ups[at][1].name, set_ups[at][2], count, one[at, 0], other[at, 0])
        for count, at in quickest
    ]
    table = pd.DataFrame(rows, columns=columns).assign(exact=True)
    table.attrs = odds.attrs | {"percentages": columns[-2:]}
    notes = [
        *scorer.left_out,
        "" if known.all() else f"Set-ups that are too big to solve exactly: {(~known).sum()}. They are left out.",
    ]
    if not quickest:
        return Plan.of(
            table, f"No set-up of this roster tells {titles[0]} from {titles[1]} in {MOST_FIGHTS:,} fights.", notes
        )
    count, at = quickest[0]
    differs = abs(one[at] - other[at]).argmax()
    result = ("the charger wins", "the defender wins", "both go down", "neither goes down")[differs]
    headline = (
        f"To tell {titles[0]} from {titles[1]}, play {words.counted(count, 'fight')} in which "
        f"{words.fight(*set_ups[at])}: {result} {words.chance(one[at, differs])} of the time under the first, and "
        f"{words.chance(other[at, differs])} under the second. The likelier rule is then the true one 9 times in 10."
    )
    found = Plan.of(table, headline, notes)
    found.rulesets, found.fighters = rules, set_ups[at][:2]
    return found
