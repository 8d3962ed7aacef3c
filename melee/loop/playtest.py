"""Whether the fights that were played agree with a rule."""

import math
import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from melee import report
from melee.ask import fights, solve
from melee.ask.duel import Duel
from melee.ask.fights import Rules
from melee.ask.odds import for_how_long
from melee.engine import MeleeError, limits
from melee.loop.explained import Explained, as_text
from melee.loop.log import OUTCOMES, Entry, read_log
from melee.model import registry
from melee.model.cells import key
from melee.model.ruleset import Ruleset
from melee.present import parameters, words
from melee.present.blocks import Block

Floats = NDArray[np.float64]
IMPOSSIBLE = 1e-14
"""A chance below this is rounding."""
_SURE, _RARE = 9, 0.05
"""The odds at which one rule is said to fit best, and the p-value below which chance does not explain a gap."""
_RESULTS = ("the attacker won", "the defender won", "both went down", "neither went down")


class Playtest(Explained):
    """`surprises` has each fight under each rule with the `chance` of its result, the least likely first."""

    _metadata = [*Explained._metadata, "surprises"]  # noqa: RUF012
    surprises: pd.DataFrame

    def _most_surprising(self) -> tuple[pd.DataFrame, str]:
        unlike = self.surprises.drop_duplicates(["ruleset", "fight"])
        return unlike.groupby("ruleset").head(3).sort_values(
            "ruleset", kind="stable", ignore_index=True
        ), "The most surprising fights under each rule"

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n\n{as_text(*self._most_surprising())}"

    def details(self) -> Block:
        return report.stack(super().details(), report.table(*self._most_surprising(), csv=self.surprises))

    @staticmethod
    def figure(value: float) -> str:
        return "impossible" if value == -math.inf else f"{value:.{3 if abs(value) <= 1 else 1}f}".replace("-", "−")


@registry.one_question()
def playtest(
    log: str | os.PathLike[str] | pd.DataFrame, rulesets: Rules | Iterable[Rules], roster: Any = None
) -> Playtest:
    """How well each of some `rulesets` explains a `log` of fights between fighters of the `roster`.

    The log has the columns `attacker`, `defender` and `winner`, and may have `exchanges` (the most that were to be
    fought) and `rule` (the one that was played). A rule's row counts the fights that name it, or name none.

    `attacker_wins` were seen and `expected` is the rule's mean. `p_value` is the exact chance of a number of them that
    is no likelier. `log_likelihood` is natural, over the four ways that a fight can end.
    """
    chosen = parameters.several("rulesets", rulesets, registry.ruleset, most=12)
    named, titles = fights.by_row_name(fights.listed(chosen, chosen[0].game.name)), report.titles(chosen)
    known = {key(text): rules for name, rules in named.items() for text in (titles[name], name)}
    entries, unplayed = read_log(log, fights.roster_of(roster, chosen[0].game.name), known)
    asked = [each for each in entries if each.rule is None or each.rule in chosen]
    if not asked:
        others = words.listing(dict.fromkeys(each.rule.label for each in entries if each.rule))
        raise MeleeError(f"Every fight in the log was played under {others}. Add that to the rules that you ask about.")
    odds, chances = outcome_chances(chosen, [(each.attacker, each.defender, each.exchanges) for each in asked])
    if np.isnan(chances).any():
        raise MeleeError(next(text for text in odds["caveat"] if text.startswith("Left out")))
    seen = chances[:, np.arange(len(asked)), [each.outcome for each in asked]]

    rows, surprises, notes = [], [], []
    for place, (name, rules) in enumerate(named.items()):
        own = [at for at, each in enumerate(asked) if each.rule in (None, rules)]
        wins, to_win = sum(asked[at].outcome == 0 for at in own), chances[place, own, 0]
        p_values = _p_values(to_win)
        figures = {"fights": len(own), "attacker_wins": wins, "expected": to_win.sum()}
        fit = {"log_likelihood": _log_likelihood(seen[place, own]), "p_value": p_values[wins]}
        rows.append({"ruleset": name, **figures, **(fit if own else dict.fromkeys(fit, math.nan))})
        surprises += [(name, asked[at].row, _told(asked[at]), seen[place, at]) for at in own]
        notes.append(_gap(titles[name], wins, to_win, p_values) if own else f"No fight was under {titles[name]}.")
        notes.append(_impossible(titles[name], [asked[at] for at in own if not seen[place, at]]))
    if len(asked) < len(entries):
        notes.append(f"Left out, as they were played under other rules: {len(entries) - len(asked)}.")
    if unplayed:
        notes.append(f"Left out, as they are at the end of the log and have no winner yet: {unplayed}.")

    verdicts = []
    for played in dict.fromkeys(each.rule for each in asked):
        own = [at for at, each in enumerate(asked) if each.rule == played]
        what = words.counted(len(own), "fight") + (f" played as {played.title}" if played else "")
        verdicts.append(_best_fit(what, list(titles.values()), seen[:, own], chances[:, own]))
    table = pd.DataFrame(rows).assign(exact=odds["exact"].to_numpy().reshape(len(chosen), -1).all(axis=1))
    table.attrs = odds.attrs
    if len(chosen) == 1:
        verdicts = [notes.pop(0)]
    elif poor := [titles[row["ruleset"]] for row in rows if row["p_value"] < _RARE]:
        verdicts.append(f"Chance does not explain the charger's wins under {words.listing(poor, 'or')}.")
    found = Playtest.of(table, " ".join(verdicts), notes)
    found.surprises = pd.DataFrame(surprises, columns=["ruleset", "row", "fight", "chance"])
    found.surprises = found.surprises.sort_values("chance", kind="stable", ignore_index=True)
    found.surprises.attrs = odds.attrs | {"percentages": ["chance"]}
    return found


def outcome_chances(rulesets: Sequence[Ruleset], set_ups: Sequence[Any]) -> tuple[pd.DataFrame, Floats]:
    """The table of some set-ups (attacker, defender, length), and its chances by rule, set-up and outcome.

    An estimate can't show that something is impossible, so there it has half the chance of one trial.
    """
    duels = (Duel(a, b, rules, exchanges) for rules in rulesets for a, b, exchanges in set_ups)
    odds = solve.table(duels, columns=OUTCOMES)
    chances = odds[list(OUTCOMES)].to_numpy()
    least = np.where(odds["exact"], 0, 0.5 / limits.ESTIMATE_TRIALS)[:, None]
    return odds, np.where(chances < IMPOSSIBLE, least, chances).reshape(len(rulesets), len(set_ups), -1)


def _p_values(to_win: Floats) -> Floats:
    """For each number of wins, the chance of a number that is no likelier."""
    chances = np.ones(1)
    for chance in to_win:
        chances = np.convolve(chances, [1 - chance, chance])
    ordered = np.sort(chances)
    return np.cumsum(ordered)[np.searchsorted(ordered, chances * (1 + 1e-9), "right") - 1].clip(0, 1)


def _log_likelihood(chances: Floats) -> float:
    return float(np.log(chances).sum()) if chances.all() else -math.inf


def _told(entry: Entry) -> str:
    fight = f"{entry.attacker.name} charged {entry.defender.name}, {for_how_long(entry.exchanges)}"
    return f"{fight}: {_RESULTS[entry.outcome]}"


def _gap(title: str, wins: int, to_win: Floats, p_values: Floats) -> str:
    usual = np.flatnonzero(p_values >= _RARE)
    verdict = "explains" if p_values[wins] >= _RARE else "does not explain"
    short = ", so the log is too short to tell" if len(usual) == len(p_values) else ""
    return (
        f"The charger won {wins} of {words.counted(len(to_win), 'fight')}, and would average {to_win.sum():.1f} under "
        f"{title}. "
        f"Chance {verdict} the gap: it allows from {usual[0]} to {usual[-1]} wins, 19 times in 20{short}."
    )


def _impossible(title: str, entries: Sequence[Entry]) -> str:
    if not entries:
        return ""
    named = [f"{each.row} ({_told(each)})" for each in entries[:3]]
    unfinished = any(each.exchanges == "finish" and OUTCOMES[each.outcome] == "both_standing" for each in entries)
    cut_short = ' If a fight was cut short, give its length in a column "exchanges".' if unfinished else ""
    more = [f"{len(entries) - 3} more"] if entries[3:] else []
    return (
        f"Impossible under {title}: {words.listing(named + more)}. Either the table played another rule, the log has "
        f"a slip, or we have misread the rule.{cut_short}"
    )


def _best_fit(what: str, titles: list[str], seen: Floats, chances: Floats) -> str:
    """Which rule makes some fights likeliest. `seen` is the chance of each one's result under each rule."""
    fits = np.array([_log_likelihood(row) for row in seen])
    best, *others = np.argsort(-fits, kind="stable").tolist()
    if fits[best] == -math.inf:
        return f"None of these rules allows every result of the {what}."
    if not others:
        return ""
    lead = math.exp(min(fits[best] - fits[others[0]], 20))
    if close := [place for place in others if fits[best] - fits[place] < math.log(_SURE)]:
        rivals = words.listing((titles[place] for place in close), "or")
        if all(np.allclose(chances[best], chances[place]) for place in close):
            return f"The {what} can't tell {titles[best]} from {rivals}, which give these set-ups the same odds."
        odds = f"the first is the likelier by only {lead:.1f} to 1, and it takes {_SURE} to 1"
        return f"With {what}, the log is too short to tell {titles[best]} from {rivals}: {odds}."
    opening = f"The best fit to the {what} is {titles[best]}:"
    if fits[others[0]] == -math.inf:
        return f"{opening} no other rule allows every result."
    times = "over 1,000" if lead > 1000 else f"{lead:.0f}"
    return f"{opening} the results are {times} times as likely as under {titles[others[0]]}."
