"""The one way to answer a question: exactly, by counting rolled fights, as a story, or as rows of a table."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from melee.ask import fights
from melee.ask.about import About
from melee.ask.odds import Odds, Story
from melee.ask.progress import progress
from melee.ask.question import Dice, Outcome, Question
from melee.engine import limits
from melee.engine.errors import MeleeError, PastLimit, TooBig
from melee.engine.language import slips
from melee.engine.memo import Memo
from melee.model import registry

if TYPE_CHECKING:
    import pandas as pd

_ANSWERS = Memo(megabytes=160)
"""For each question, the sets of options that its rule has asked for; and with their values, the answer."""


@registry.one_question()
def solve(question: Question, detail: bool = True, estimate: bool = True) -> Odds:
    """The exact odds or, for a fight that is too big for that, a seeded estimate.

    Without `detail` it is quicker, and may lack the ends and the effort. Without `estimate`, too big is an error.
    """
    key = _key(question)
    if estimate and (odds := _recall((key, "estimate"), question)):
        return odds
    try:
        odds = _recall((key, detail), question) or _remember((key, detail), question, lambda each: _exact(each, detail))
    except TooBig:
        if not estimate:
            raise
        odds = _remember((key, "estimate"), question, lambda each: simulate(each, limits.ESTIMATE_TRIALS))
    return _settled(odds) if detail else odds


def _exact(question: Question, detail: bool) -> Odds:
    with fights.running(question.ruleset, *question.fighters, estimated_by=question.ESTIMATED_BY):
        figures, ends, remarks = question.exact(detail)
    return Odds(question, figures, ends, remarks=remarks)


def _settled(result: Any) -> Any:
    """What is not modelled is found now, while the user's code is as it was for the figures."""
    _ = result.not_modelled
    return result


def _key(question: Question) -> tuple[object, ...]:
    """Without the values of the options. What a user's code took part in is kept only until it may have been edited."""
    rules, own = question.ruleset, (value for name, value in vars(question).items() if name != "ruleset")
    as_now = slips.question() if fights.written_by_user(rules, *question.fighters) else None
    rule = rules.name, rules.exchange, rules.parts, rules.states, rules.traits, rules.skills, rules.turned
    return type(question), as_now, *rule, *own


def _recall(key: Hashable, question: Question) -> Odds | None:
    """Variants of a rule share each fight that their options do not touch."""
    options = question.ruleset.options
    for names in _ANSWERS.get(key) or ():
        if known := _ANSWERS.get((key, names, tuple(options.get(name) for name in names))):
            return Odds(question, **known)
    return None


def _remember(key: Hashable, question: Question, answer: Callable[[Question], Odds]) -> Odds:
    read: dict[str, Any] = {}
    noting = object.__new__(type(question))  # it has been checked already
    noting.settle(**vars(question) | {"ruleset": question.ruleset.noting(read)})
    known = {name: value for name, value in vars(answer(noting)).items() if name not in ("question", "not_modelled")}
    options = question.ruleset.options  # read again, since this may be a part of a question that is being remembered
    (_ANSWERS.get(key) or _ANSWERS.put(key, set(), 300)).add(tuple(read))
    _ANSWERS.put((key, tuple(read), tuple(options[name] for name in read)), known, 900 + 200 * len(known["ends"]))
    return Odds(question, **known)


@registry.one_question()
def simulate(question: Question, trials: object = 10_000, seed: object = 1) -> Odds:
    """The same figures, counted over so many fights with seeded dice."""
    trials, seed = fights.whole("trials", trials, 1, limits.TRIALS), fights.whole("seed", seed, 0, 10**18)
    dice, ends, totals = Dice(seed), Counter[tuple[Any, ...]](), defaultdict[str, float](float)
    with fights.running(question.ruleset, *question.fighters):
        for _ in progress(range(trials), trials, "Fights"):
            conditions, tallies, _lines = question.play(dice)
            ends[conditions] += 1
            for name, value in tallies.items():
                totals[name] += value
        shares = {end: times / trials for end, times in ends.items()}
        found: Outcome = question.outcome(shares, {name: total / trials for name, total in totals.items()})
    return _settled(Odds(question, found.figures, shares, trials, seed=seed, policy=dice.policy, remarks=found.remarks))


@registry.one_question()
def tell(question: Question, seed: object = 1) -> Story:
    """One fight, blow by blow, with its dice. The same seed tells the same fight."""
    dice = Dice(seed := fights.whole("seed", seed, 0, 10**18), tell=True)
    with fights.running(question.ruleset, *question.fighters):
        conditions, _, lines = question.play(dice)
    return _settled(Story(question, tuple(lines), conditions, seed=seed, policy=dice.policy))


@registry.one_question()
def table(
    questions: Iterable[Question],
    labels: Iterable[Mapping[str, Any]] | None = None,
    columns: Sequence[str] | None = None,
    answer: Callable[[Question], Odds] | None = None,
) -> "pd.DataFrame":
    """A row for each question: its `ruleset`, its `labels`, its figures, `not_modelled` and `exact`.

    `caveat` and `estimate` follow where any row has one. A fight that is past a limit has no figures, and its caveat
    says why. `columns` picks the figures, and `answer` stands in for `solve`.
    """
    import pandas as pd

    if not (asked := list(questions)):
        raise MeleeError("The table has no fights. Give it at least one.")
    limits.check(len(asked), limits.SWEEP_CELLS, "fights in the table", "Ask for fewer.")
    columns = asked[0].COLUMNS if columns is None else columns
    detail = not set(columns) <= set(asked[0].COLUMNS)
    labels = [{}] * len(asked) if labels is None else list(labels)
    rows, refusals = [], []
    for question, own in progress(zip(asked, labels, strict=True), len(asked), "Fights"):
        try:
            rows.append({**own, **row(answer(question) if answer else solve(question, detail), columns)})
        except PastLimit as refusal:
            refusals.append(refusal)
            rows.append({**own, **dict.fromkeys(columns, math.nan), **_notes("", True, f"Left out: {refusal}", "")})
    if len(refusals) == len(asked):
        raise refusals[0]
    found = pd.DataFrame(rows)
    if "ruleset" not in found:
        rulesets = list(dict.fromkeys(question.ruleset for question in asked))
        names = dict(zip(rulesets, fights.row_names(rulesets), strict=True))
        found.insert(0, "ruleset", [names[question.ruleset] for question in asked])
    found.attrs = _about(asked, found).attrs(found["caveat"].unique(), asked[0].rulings)
    return found.drop(columns=[name for name in ("caveat", "estimate") if not found[name].any()])


def _about(asked: Sequence[Question], found: "pd.DataFrame") -> About:
    rulesets, left_out = {}, defaultdict[str, set[str]](set)
    for question, name, missing in zip(asked, found["ruleset"], found["not_modelled"], strict=True):
        rulesets[name] = question.ruleset
        left_out[name].update(filter(None, missing.split(", ")))
    return About(rulesets, (fighter for question in asked for fighter in question.fighters), left_out)


def row(odds: Odds, columns: Iterable[str]) -> dict[str, object]:
    """Some of the figures, and what must be said beside them."""
    notes = _notes(", ".join(odds.not_modelled), odds.exact, odds.caveat, odds.estimate)
    return {name: odds.figures.get(name, math.nan) for name in columns} | notes


def _notes(not_modelled: str, exact: bool, caveat: str, estimate: str) -> dict[str, object]:
    return {"not_modelled": not_modelled, "caveat": caveat, "exact": exact, "estimate": estimate}
