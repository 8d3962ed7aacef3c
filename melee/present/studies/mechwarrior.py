"""Which of MechWarrior's optional manoeuvres are worth using?"""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from melee.analysis import fights
from melee.analysis.duel import duel
from melee.analysis.play import narrate
from melee.engine import MeleeError
from melee.engine.errors import about, unknown
from melee.engine.exact.matrices import Array
from melee.games import registry
from melee.games.mechwarrior.analysis.equilibrium import TIE, Equilibrium, alike, dominated
from melee.games.mechwarrior.analysis.tactics import NAMES, PLAIN, Match, mix, nearby, section_shifts
from melee.games.mechwarrior.manoeuvres import TACTICS
from melee.games.mechwarrior.options import ASSUMED, SECTIONS
from melee.games.ruleset import Ruleset
from melee.present import blocks, charts, parameters, study, words
from melee.present.blocks import Block
from melee.present.canvas import Chart
from melee.present.words import chance, edge, listing, points

GAME, OPTIONAL = "mechwarrior", "mechwarrior-optional"
TITLES = [TACTICS[name].title for name in NAMES]
CONSTANTS = {
    "target_number": "Attacks need {}",
    "test_number": "Tests need {}",
    "wound_step": "{} damage a wound level",
    "armour_step": "Armour stops {} a point",
    "prone_bonus": "Prone: {} easier to hit",
    "critical_on": "Criticals on {} or less",
}
LONGEST_STORY = 10


def _in_words(shares: Array) -> str:
    used = sorted(mix(shares).items(), key=lambda item: -item[1])
    if len(used) == 1:
        return TACTICS[used[0][0]].title
    return "a mix of " + listing(f"{TACTICS[name].title} ({chance(share)})" for name, share in used)


def _same_tactics(one: Equilibrium, other: Equilibrium) -> bool:
    return mix(one.rows).keys() == mix(other.rows).keys()


def _verdicts(payoffs: Array, shares: Array) -> list[str]:
    """What becomes of each row."""
    twins, beaten = alike(payoffs), dominated(payoffs)

    def verdict(row: int) -> str:
        if shares[row]:
            return "Best play" if shares[row] == 1 else f"Part of best play ({chance(shares[row])})"
        if row in beaten:
            return f"Dominated by {_in_words(beaten[row])}"
        if twins[row] != row:
            return f"The same as {TITLES[twins[row]]}"
        answers = [title for title, best in zip(TITLES, payoffs[row] >= payoffs.max(axis=0) - TIE, strict=True) if best]
        return f"Not dominated: a best reply to {listing(answers)}" if answers else "Not dominated"

    return [verdict(row) for row in range(len(NAMES))]


def _rules(given: Any) -> Ruleset:
    with about("ruleset"):
        rules = parameters.ruleset(given)
        if rules.name != OPTIONAL or not rules.options.manoeuvres:
            raise MeleeError(f'this page needs the manoeuvres. Type it like "{OPTIONAL} (space=confined)".')
        if {"attacker_tactic", "defender_tactic"} & dict(rules.changed).keys():
            raise MeleeError("this page tries every tactic. Leave out attacker_tactic and defender_tactic.")
    return rules


def _change(given: Any, rules: Ruleset) -> tuple[str, int]:
    ((name, value),) = parameters.settings([str(given)], "target_number=10").items()
    if name not in CONSTANTS:
        raise MeleeError(unknown("assumed constant", name, (option.name for option in ASSUMED.values())))
    return name, rules.replace(**{name: value}).options[name]


class Mechwarrior:
    """Tactic against tactic in one fight, and how far the result depends on the fighters, sections and constants."""

    def __init__(
        self,
        *,
        attacker: Any = "Security guard",
        defender: Any = "",
        others: Any = ("Technician", "Infantry trooper", "Martial artist"),
        roster: Any = "",
        ruleset: Any = OPTIONAL,
        changes: Any = (),
        exchanges: Any = "finish",
        seed: int = 1,
    ) -> None:
        among = self._roster = parameters.roster(roster, GAME)
        a = parameters.fighter("attacker", attacker, among, GAME)
        b = parameters.fighter("defender", defender or a, among, GAME)
        named = parameters.several("others", others, lambda each: each, most=10)
        self._cast = list(dict.fromkeys([a, b, *(parameters.fighter("others", each, among, GAME) for each in named)]))
        if len(self._cast) < 2:
            raise MeleeError(f'others: name at least one fighter besides {a.name}, such as "Martial artist".')
        rules = self._rules = _rules(ruleset)
        self._changes = (
            parameters.several("changes", changes, lambda c: _change(c, rules)) if changes else nearby(rules)
        )
        self._seed = fights.whole("seed", seed)

        self._match = Match(a, b, rules, fights.length(exchanges))
        self._cautions = study.cautions([rules], self._cast)
        self._how = words.for_how_long(self._match.exchanges) + f", with {rules.settings}" * bool(rules.changed)
        self._fight = f"{a.name} against {'its twin' if a == b else b.name}, {self._how}"

    @cached_property
    def _gains(self) -> dict[str, float]:
        """Each manoeuvre's gain over Plain, the best first."""
        gains = {name: self._match.gain(name) for name in NAMES if name != PLAIN}
        return dict(sorted(gains.items(), key=lambda item: -round(item[1], 9)))

    @cached_property
    def _variants(self) -> dict[str, tuple[Match, Equilibrium]]:
        matches = {CONSTANTS[name].format(value): self._match.under(**{name: value}) for name, value in self._changes}
        return {label: (match, match.best_from(self._match.best)) for label, match in matches.items()}

    @cached_property
    def _overturning(self) -> list[str]:
        return [label for label, (_, best) in self._variants.items() if not _same_tactics(best, self._match.best)]

    def _survival(self) -> str:
        kept, tried = len(self._variants) - len(self._overturning), len(self._variants)
        return f"{kept} of {words.counted(tried, 'change')} to our assumed numbers"

    def answer(self) -> Block:
        match, best = self._match, self._match.best
        who = "both" if match.mirror else "the attacker"
        headline = f"On our assumed base rules, best play for {who} is {_in_words(best.rows)} ({self._fight})."
        if np.ptp(match.payoffs) <= TIE:
            headline = f"On our assumed base rules, no tactic makes any difference ({self._fight})."
        reply = f"For the defender it is {_in_words(best.columns)}. The attacker's edge is then {edge(best.value)}."
        better = [f"{TACTICS[name].title} ({points(gain)})" for name, gain in self._gains.items() if gain > TIE]
        worse = [TACTICS[name].title for name, gain in self._gains.items() if gain < -TIE]
        against_plain = "Against an enemy that only makes plain attacks, " + (
            f"the attacker gains edge with {listing(better)}."
            if better
            else "no manoeuvre gains the attacker any edge."
        )
        return blocks.answer(
            headline,
            "" if match.mirror else reply,
            against_plain + f" It loses edge with {listing(worse)}." * bool(worse),
            f"The attacker's best play uses the same tactics after {self._survival()}.",
            "Edge is a fighter's chance to win, less its chance to lose. A tactic is kept for the whole fight.",
            blocks.note(self._cautions),
            study.profiles(*self._cast),
        )

    def tactics(self) -> Block:
        return blocks.definitions({tactic.title: tactic.plan for tactic in TACTICS.values()})

    def story(self) -> Block:
        match = self._match
        mine, theirs = (NAMES[shares.argmax()] for shares in (match.best.rows, match.best.columns))
        rules = self._rules.replace(attacker_tactic=mine, defender_tactic=theirs)
        long = duel(match.attacker, match.defender, rules, match.exchanges).expected_exchanges > LONGEST_STORY
        told = narrate(match.attacker, match.defender, rules, LONGEST_STORY if long else match.exchanges, self._seed)
        return blocks.folded(f"One fight, blow by blow: {TACTICS[mine].title} against {TACTICS[theirs].title}", told)

    def payoff_chart(self) -> Chart:
        grid = pd.DataFrame(self._match.payoffs, TITLES, TITLES)
        safest, floor = words.extremes(grid.min(axis=1).to_dict())
        title = f"{safest} has the best worst case: an edge of {edge(floor)} or more, whatever the enemy picks"
        if (grid.min(axis=1) > floor - TIE).sum() > 1:
            title = f"Several tactics share the best worst case: an edge of {edge(floor)} or more"
        shows = f"The attacker's edge in %. Red favours the attacker. {self._fight}."
        data = grid.rename_axis("attacker_tactic").reset_index()
        axes = ("Defender's tactic", "Attacker's tactic")
        return charts.heatmaps({"": grid}, data, title, shows, *axes, limit=1, small_print=self._cautions)

    def dominated_table(self) -> Block:
        match = self._match
        sides = {"For both" if match.mirror else "For the attacker": _verdicts(match.payoffs, match.best.rows)}
        if not match.mirror:
            sides["For the defender"] = _verdicts(-match.payoffs.T, match.best.columns)
        caption = f"{len(dominated(match.payoffs))} of the attacker's {len(NAMES)} tactics are dominated"
        return blocks.table(pd.DataFrame({"Tactic": TITLES, **sides}), f"{caption} ({self._fight})")

    def equilibrium_chart(self) -> Chart:
        match, best = self._match, self._match.best
        data = pd.DataFrame({"tactic": TITLES, "attacker_share": best.rows, "defender_share": best.columns})
        data["edge_given_up"] = np.maximum(best.value - match.payoffs @ best.columns, 0)
        panels = {"attacker_share": "How often to pick", "edge_given_up": "Edge given up"}
        if not match.mirror:
            panels = {"attacker_share": "Attacker picks it", "defender_share": "Defender picks it"}
            panels["edge_given_up"] = "Attacker gives up"
        title = f"Best play for the attacker is {_in_words(best.rows)}"
        if len(unused := data[best.rows == 0]):
            runner_up, cost = words.extremes(unused.set_index("tactic")["edge_given_up"].to_dict(), highest=False)
            title += f". Next comes {runner_up}, {points(cost)} behind" if cost > TIE else ""
        shows = f"The equilibrium, and the edge that each tactic gives up against the defender's. {self._fight}."
        return charts.bars(data, TITLES, panels, self._rules.colour, title, shows, small_print=self._cautions)

    def fighters_chart(self) -> Chart:
        mirrors = [Match(each, each, self._rules, self._match.exchanges) for each in self._cast]
        gains = [[match.gain(name) for name in NAMES] for match in mirrors]
        grid = pd.DataFrame(gains, [each.name for each in self._cast], TITLES)
        picks: dict[str, list[str]] = {}
        for name, title in grid.round(9).idxmax(axis=1).items():
            picks.setdefault(title, []).append(name)
        found = [
            f"{title} for {listing(names) if len(names) < 3 else f'{len(names)} fighters'}"
            for title, names in picks.items()
        ]
        title = f"Against plain attacks, the best tactic is {listing(found)}"
        shows = f"Points of edge gained over Plain, against a twin that only makes plain attacks, {self._how}."
        data, shown = grid.rename_axis("fighter").reset_index(), {"": grid.drop(columns=TACTICS[PLAIN].title)}
        return charts.heatmaps(shown, data, title, shows, small_print=self._cautions)

    def sections_chart(self) -> Chart:
        tactic = next(iter(self._gains))
        shifts = section_shifts(self._cast, self._rules, self._match.exchanges, tactic)
        data = shifts["shift"].abs().groupby(shifts["section"], sort=False).agg(["mean", "max"]).reset_index()
        labels = [name.replace("_", " ").capitalize() for name in data["section"]]
        sizes = dict(zip(labels, data["mean"], strict=True))
        (most, high), (least, low) = words.extremes(sizes), words.extremes(sizes, highest=False)
        title = f"The odds move most with {most} ({points(high)} on average), and least with {least} ({points(low)})"
        if high - low <= TIE:
            title = f"Every section moves the odds by {points(high)}"
        shows = (
            f"Points by which each section, alone, moves the edge from the base rules, over all pairings of "
            f"{len(self._cast)} fighters, {self._how}. With Manoeuvres, the attacker uses {TACTICS[tactic].title}."
        )
        panels = {"mean": "On average", "max": "At most"}

        def size(gap: float) -> str:
            return points(gap).removesuffix(" points").replace("under ", "<")

        return charts.bars(data, labels, panels, self._rules.colour, title, shows, size, small_print=self._cautions)

    def sections_table(self) -> Block:
        rows = []
        for section in (each for each in SECTIONS.values() if each.name != "manoeuvres"):
            on = self._rules.options[section.name]
            best = self._match.under(**{section.name: not on}).best_from(self._match.best)
            label = f"{'Without' if on else 'With'} {section.name.replace('_', ' ')}"
            rows.append((label, section.meaning, _in_words(best.rows)))
        table = pd.DataFrame(rows, columns=["Change", "What the section is", "Attacker's best play"])
        return blocks.table(table, f"Best play with one section switched ({self._fight})")

    def constants_chart(self) -> Chart:
        cases = {"As assumed": (self._match, self._match.best)} | self._variants
        rows = [np.maximum(best.value - match.against(mix(best.columns)), 0) for match, best in cases.values()]
        grid = pd.DataFrame(rows, list(cases), TITLES)
        used = listing(TACTICS[name].title for name in mix(self._match.best.rows))
        title = f"Best play still uses just {used} after {self._survival()}"
        shows = f"Points of edge that each tactic gives up, against best play. The best is 0. {self._fight}."
        data = grid.rename_axis("change").reset_index()
        return charts.heatmaps({"": grid}, data, title, shows, signed=False, small_print=self._cautions)

    def conclusions_table(self) -> Block:
        """Best play, and the three manoeuvres that do best against plain attacks."""

        def compared(gain: float) -> str:
            return "better than" if gain > TIE else "worse than" if gain < -TIE else "the same as"

        used = listing(TACTICS[name].title for name in mix(self._match.best.rows))
        overturned = {
            f"The attacker's best play uses just {used}": [
                f"{label} (it becomes {_in_words(self._variants[label][1].rows)})" for label in self._overturning
            ]
        }
        for name, gain in list(self._gains.items())[:3]:
            overturned[f"Against plain attacks, {TACTICS[name].title} is {compared(gain)} Plain"] = [
                label for label, (match, _) in self._variants.items() if compared(match.gain(name)) != compared(gain)
            ]
        tried = len(self._variants)
        rows = [(text, f"{tried - len(by)} of {tried}", "; ".join(by) or "nothing") for text, by in overturned.items()]
        table = pd.DataFrame(rows, columns=["Conclusion", "Survives", "Overturned by"])
        assumed = "; ".join(text.format(self._rules.options[name]).lower() for name, text in CONSTANTS.items())
        return blocks.stack(
            blocks.table(table, f"Which conclusions survive ({self._fight})"), f"As assumed: {assumed}."
        )

    def small_print(self) -> Block:
        terms = words.terms(
            "To the finish",
            "Edge",
            "Points",
            Exchange="One round: both pick a manoeuvre, roll for initiative, and take a turn.",
            Down="Knocked out, or with Fatigue above twice its WIL (Willpower).",
            Twin="An exact copy of a fighter.",
            Tactic="A plan for which manoeuvre to use, kept for the whole fight. A player who switches between "
            "manoeuvres as the fight goes may do better than any of these.",
            Dominated="Another tactic, or a mix of others, is never worse and is sometimes better.",
            Best_play="An equilibrium: a tactic for each side, or a mix to pick from at random before the fight, such "
            "that neither gains by changing. Where there are several, we show one, and they all give the same edge.",
        )
        rulesets = [registry.ruleset("mechwarrior-base"), self._rules]
        return study.small_print(terms, rulesets, self._cast, self._roster.notes)
