"""How have the charger's edge and the novice's chance moved from edition to edition?"""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import pandas as pd

from melee.analysis.guidelines import GUIDELINES, MEASURES, read_thresholds
from melee.analysis.measures import AVERAGES, Average, Scorer
from melee.engine import MeleeError
from melee.engine.errors import about
from melee.games.profiles import ROLES
from melee.games.ruleset import Ruleset
from melee.present import blocks, parameters, study, words
from melee.present import trend_words as courses
from melee.present.blocks import Block
from melee.present.canvas import Chart, looks
from melee.present.charts import Wording, as_percent
from melee.present.spreads import spreads
from melee.present.words import chance, edge


class _Figure(NamedTuple):
    average: Average
    subject: str
    heading: str
    """For its panel."""
    wording: Wording = chance


def _mirror(role: str) -> _Figure:
    average = AVERAGES["charge_edge"]._replace(attacker=role)
    return _Figure(average, f"the charger's edge between equal {role}s", f"{role.capitalize()}s", edge)


_FIGURES = {
    "charge_edge": _mirror("specialist"),
    "regular_edge": _mirror("regular"),
    "novice_edge": _mirror("novice"),
    "no_reply": _Figure(AVERAGES["no_reply"], "a specialist's chance to go down with no reply", "No reply"),
    "chance_charging": _Figure(
        AVERAGES["chance_charging"], "a charging novice's chance to hurt a specialist", "The novice charges"
    ),
    "chance_charged": _Figure(
        AVERAGES["chance_charged"], "a charged novice's chance to hurt a specialist", "The novice is charged"
    ),
    "novice_wins": _Figure(
        Average("novice", "specialist", "finish", lambda odds: odds["attacker_wins"]),
        "a charging novice's chance to beat a specialist in the end",
        "The novice wins",
    ),
}
_ROSTERS_DIFFER = "Each game has its own roster, so the fighters differ as well as the rules."


def _rulesets(parameter: str, given: Any, optional: bool = True) -> list[Ruleset]:
    """Of any games."""
    return [] if optional and not given else parameters.several(parameter, given, parameters.ruleset, most=8)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class Editions:
    """Rulesets of different games, each on its own roster, compared by role."""

    def __init__(
        self,
        *,
        editions: Any = ("necromunda-1995", "necromunda-2023", "necromunda-2026"),
        beside: Any = ("kill-team",),
        same_fighters: Any = ("opposed",),
        rosters: Mapping[str, Any] | None = None,
        thresholds: Any = None,
    ) -> None:
        line = _rulesets("editions", editions, optional=False)
        others = [rules for rules in _rulesets("beside", beside) if rules not in line]
        pairs = [
            (next((each for each in line + others if each.game is rules.game), None), rules)
            for rules in _rulesets("same_fighters", same_fighters)
        ]
        swaps = [(usual, rules) for usual, rules in pairs if usual and usual != rules]
        everything = list(dict.fromkeys([*line, *others, *(rules for _, rules in swaps)]))
        self._looks = looks(everything)
        if len({look.label for look in self._looks.values()}) < len(everything):
            self._looks = {name: look._replace(label=name) for name, look in self._looks.items()}
        self._rules = dict(zip(self._looks, everything, strict=True))
        names = {rules: name for name, rules in self._rules.items()}
        self._editions, self._beside = [names[each] for each in line], [names[each] for each in others]
        self._swaps = [(names[usual], names[rules]) for usual, rules in swaps]
        self._shown = self._editions + self._beside
        self._thresholds = read_thresholds(thresholds)

        with about("rosters"):
            if not isinstance(rosters, Mapping | None):
                raise MeleeError('it takes games with paths. Type it like {"necromunda": "my-gang/fighters.csv"}.')
            own = {parameters.game(game): roster for game, roster in (rosters or {}).items()}
            games = list(dict.fromkeys(rules.game.name for rules in everything))
            if unused := [game for game in own if game not in games]:
                raise MeleeError(f"no ruleset on this page is of {unused[0]}. Use {words.listing(games, 'or')}.")
        self._benches = {game: Scorer(parameters.roster(own.get(game), game)) for game in games}
        self._fighters = [fighter for scorer in self._benches.values() for fighter in scorer.fighters]

    def _pairings(self, name: str, measure: str) -> dict[tuple[str, str], float]:
        """A figure for each charger and defender that it covers."""
        rules, (attacker, defender, exchanges, read) = self._rules[name], _FIGURES[measure].average
        scorer = self._benches[rules.game.name]
        pairs = scorer.pairings(attacker, defender)
        return {(a.name, b.name): read(scorer.fight(rules, (a, b), exchanges)) for a, b in pairs}

    def _spreads(self, measure: str, names: Iterable[str]) -> dict[str, list[float]]:
        """By title. A ruleset whose roster lacks a role is left out."""
        found = {self._looks[name].label: list(self._pairings(name, measure).values()) for name in names}
        return {title: values for title, values in found.items() if values}

    def _averages(self, measure: str, names: Iterable[str]) -> dict[str, float]:
        return {title: fmean(values) for title, values in self._spreads(measure, names).items()}

    def _course(self, measure: str, names: Sequence[str] = ()) -> str:
        figure, averages = _FIGURES[measure], self._averages(measure, names or self._editions)
        moves = courses.course(averages, figure.wording) if averages else "can't be measured on these rosters"
        return f"{_capital(figure.subject)} {moves}"

    def _where(self, name: str, *measures: str) -> str:
        """Where a ruleset stands among the editions."""
        places = [
            f"{_FIGURES[measure].subject} is "
            + courses.place(value, self._averages(measure, self._editions), _FIGURES[measure].wording)
            for measure in measures
            for value in self._averages(measure, [name]).values()
        ]
        told = ". ".join(places[:1] + [_capital(each) for each in places[1:]])
        return f"Under {self._looks[name].label}, {told}." if places else ""

    def _cautions(self, names: Iterable[str]) -> str:
        rulesets = [self._rules[name] for name in names]
        differ = _ROSTERS_DIFFER * (len({rules.game for rules in rulesets}) > 1)
        missing: dict[str, list[str]] = {}
        for name, titles in study.left_out(rulesets, self._fighters).items():
            missing.setdefault(words.listing(titles), []).append(name)
        left_out = (f"Not modelled under {titles}: {words.listing(names)}." for titles, names in missing.items())
        return " ".join(filter(None, [differ, study.cautions(rulesets), *left_out]))

    def _misleading(self) -> str:
        """Where a few fighters pull the average edge to the other side of 0 from most."""
        told = []
        for title, edges in self._spreads("charge_edge", self._shown).items():
            against = sum(value * fmean(edges) < -1e-9 for value in edges)
            if 2 * against > len(edges):
                side = "defender" if fmean(edges) > 0 else "charger"
                told.append(
                    f"Under {title} the average misleads: {against} of the {len(edges)} mirror matches between "
                    f"specialists favour the {side}."
                )
        return " ".join(told)

    def answer(self) -> Block:
        evidence = {self._rules[name].title: self._rules[name].evidence for name in self._shown}
        return blocks.answer(
            f"{self._course('charge_edge')}. {self._course('chance_charging')}.",
            f"{self._course('chance_charged')}. {self._course('novice_wins')}.",
            *(self._where(name, "charge_edge", "chance_charging", "novice_wins") for name in self._beside),
            self._misleading(),
            blocks.note(
                f"These are averages over the fighters of each role. {self._cautions(self._shown)} Our evidence for "
                f"each rule: {words.listing(f'{title} ({level})' for title, level in evidence.items())}."
            ),
        )

    def _chart(self, measures: Sequence[str], title: str, shows: str, names: Sequence[str] = ()) -> Chart:
        names = names or self._shown
        rows = [
            (name, measure, *pair, value)
            for measure in measures
            for name in names
            for pair, value in self._pairings(name, measure).items()
        ]
        data = pd.DataFrame(rows, columns=["ruleset", "measure", "attacker", "defender", "value"])
        panels = {measure: _FIGURES[measure].heading * (len(measures) > 1) for measure in measures}
        series = {name: self._looks[name] for name in names}
        bands = {measure: self._thresholds[measure] for measure in measures if measure in self._thresholds}
        wording = _FIGURES[measures[0]].wording
        return spreads(data, panels, series, title, shows, wording, bands, self._cautions(names))

    def edge_chart(self) -> Chart:
        shows = "The charger's edge when a fighter charges a copy of itself, and they fight to the finish."
        return self._chart(["charge_edge", "regular_edge", "novice_edge"], self._course("charge_edge"), shows)

    def edge_findings(self) -> Block:
        lesser = f"{self._course('regular_edge')}. {self._course('novice_edge')}."
        return blocks.stack(
            blocks.heading("Specialists"), self._findings("charge_edge"), blocks.heading("Regulars and novices"), lesser
        )

    def no_reply_chart(self) -> Chart:
        shows = "The chance that a specialist, charged by a copy of itself, is down before its first turn to act."
        return self._chart(["no_reply"], self._course("no_reply"), shows)

    def no_reply_findings(self) -> Block:
        return self._findings("no_reply")

    def hurt_chart(self) -> Chart:
        shows = "The chance that a novice hurts a specialist in one exchange, for every such pairing."
        return self._chart(["chance_charging", "chance_charged"], self._course("chance_charging"), shows)

    def hurt_findings(self) -> Block:
        return blocks.stack(
            blocks.heading("The novice charges"),
            self._findings("chance_charging"),
            blocks.heading("The novice is charged"),
            f"{self._course('chance_charged')}.",
            self._findings("chance_charged"),
        )

    def upset_chart(self) -> Chart:
        shows = "The chance that a novice charges a specialist and wins the fight to the finish."
        return self._chart(["novice_wins"], self._course("novice_wins"), shows)

    def upset_findings(self) -> Block:
        return self._findings("novice_wins")

    def _findings(self, measure: str) -> Block:
        overlaps = courses.overlaps(self._spreads(measure, self._editions))
        return blocks.stack(overlaps, self._verdicts(measure), self._extremes(measure))

    def _verdicts(self, measure: str) -> Block | None:
        threshold, found = self._thresholds.get(measure), self._spreads(measure, self._shown)
        if not (threshold and found):
            return None
        bounds = {"at least": threshold.min, "at most": threshold.max}
        asks = words.listing(f"{word} {as_percent(bound)}" for word, bound in bounds.items() if bound is not None)
        verdicts = [
            f"{title}: {'met' if threshold.met(fmean(values)) else 'missed'}"
            f"{' narrowly' * threshold.close(measure, fmean(values))}, at {words.tenths(fmean(values))}. "
            f"Pairings that meet it: {sum(map(threshold.met, values))} of {len(values)}."
            for title, values in found.items()
        ]
        guideline = GUIDELINES[MEASURES[measure].guideline]
        asked = f"For the guideline “{guideline}”, this page asks for an average of {asks}."
        return blocks.stack(asked, blocks.bullets(verdicts))

    def _extremes(self, measure: str) -> Block:
        wording, ends = _FIGURES[measure].wording, {}
        for name in self._shown:
            found = {
                a if a == b else f"{a} charging {b}": value for (a, b), value in self._pairings(name, measure).items()
            }
            if found:
                low, high = min(found, key=found.__getitem__), max(found, key=found.__getitem__)
                told = f"From {wording(found[low])} ({low}) to {wording(found[high])} ({high})."
                level = found[high] - found[low] < 1e-9
                title = f"{self._looks[name].label}, {words.counted(len(found), 'pairing')}"
                ends[title] = f"Always {wording(found[low])}." if level else told
        return blocks.folded("The lowest and highest pairings", blocks.definitions(ends)) if ends else blocks.stack()

    def roster_table(self) -> Block:
        rows, lists = [], {}
        for scorer in self._benches.values():
            groups = {f"{role.capitalize()}s": scorer.roster.with_role(role) for role in ROLES}
            rows.append({"Roster": scorer.game.title} | {role: len(group) for role, group in groups.items()})
            names = {role: words.listing(each.name for each in group) for role, group in groups.items()}
            lists[f"The fighters of {scorer.game.title}"] = blocks.definitions(names)
        table = blocks.table(pd.DataFrame(rows), "How many fighters stand for each role")
        return blocks.stack(table, *(blocks.folded(title, names) for title, names in lists.items()))

    def same_fighters(self) -> Block:
        """Two rules on one roster, where any gap is the rule's own doing."""
        parts: list[Any] = []
        for pair in self._swaps:
            usual, other = (self._looks[name].label for name in pair)
            rules = self._rules[pair[1]]
            shows = f"The same fighters under {usual} and {other}: a specialist charges its copy, to the finish."
            parts += [
                blocks.heading(f"{other} in place of {usual}"),
                f"{other} is by {rules.author}. {rules.summary}",
                f"Here both rules have the same roster, that of {rules.game.title}, so any gap between them comes "
                "from the rules alone.",
                self._chart(["charge_edge"], self._course("charge_edge", pair), shows, pair),
                " ".join(f"{self._course(measure, pair)}." for measure in ("chance_charging", "novice_wins")),
            ]
        return blocks.stack(*parts or ["No second rule was played on any of these rosters."])

    def small_print(self) -> Block:
        terms = words.terms(
            *("Exchange", "To the finish", "Down", "Wins", "Hurt", "Edge", "No reply", "Mirror match", "Role"),
            Pairing="One fighter of a roster charging another, or a copy of itself. Each counts once in an average.",
            Guideline='One of the four aims that "Rethinking Close Combat" sets for a rule. The article gives no '
            "figures, so the thresholds are ours, and yours to change.",
            Narrowly="Moving the threshold by a tenth of itself would reverse the verdict.",
        )
        if any(rules.has("play") for rules in self._rules.values()):
            terms |= words.terms("Best play")
        notes = [note for scorer in self._benches.values() for note in scorer.roster.notes]
        return study.small_print(terms, list(self._rules.values()), self._fighters, notes)
