"""The questions that compare rulesets: a duel, a charge from a distance, and a mob."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

import melee
from melee.analysis import fights
from melee.analysis.results import LABELS, for_how_long, percent
from melee.calculator import failures, fields
from melee.calculator.answer import FIGURES, Answer, Row, bullets
from melee.calculator.asked import Asked, title_of
from melee.calculator.fields import Field
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset
from melee.present.rule_card import card

LENGTH = fields.one_of(
    "exchanges",
    "How long",
    {str(each): for_how_long(each) for each in (1, 2, 3, 4, "finish")},
)
DUEL = [LENGTH]
_SEED = Field(key="seed", label="Seed", usual="1", choices=[])


def duel(asked: Asked) -> Iterator[Answer]:
    given = fields.values([*DUEL, _SEED], asked.link)
    a, d, exchanges = asked.attacker, asked.defender, fights.length(given["exchanges"])
    return _each_ruleset(
        asked,
        f"{a.name} charges {d.name}, {for_how_long(exchanges)}",
        lambda rules: melee.duel(a, d, rules, exchanges),
        lambda rules: melee.narrate(a, d, rules, exchanges, given["seed"]),  # type: ignore[arg-type]
    )


def _each_ruleset(
    asked: Asked, title: str, solve: Callable[[Ruleset], Any], tell: Callable[[Ruleset], Any]
) -> Iterator[Answer]:
    """The answer as it grows: the chosen rule first, and a rule that fails costs only its own row."""
    rows = {rules: Row(rules.name, title_of(rules), rules is asked.chosen) for rules in asked.rulesets}
    answer = Answer(title, rows=list(rows.values()))
    left_out: dict[str, list[Ruleset]] = {}
    yield answer
    for rules in sorted(rows, key=lambda rules: rules is not asked.chosen):
        try:
            odds = solve(rules)
        except Exception as error:
            rows[rules].problem = failures.explain(error)
        else:
            rows[rules].figures = {name: getattr(odds, name) for name in FIGURES}
            for name in odds.not_modelled:
                left_out.setdefault(name, []).append(rules)
            answer.notes = _notes(left_out, [each for each in rows if rows[each].figures])
            if rules is asked.chosen:
                answer.headline = _headline(rules, odds)
                answer.folded[f"More figures under {rules.title}"] = bullets(_more_figures(odds))
        yield answer

    problems = {row.problem for row in answer.rows}
    if len(problems) == 1 and all(problems):
        answer.problem, answer.rows = problems.pop(), []
    else:
        answer.folded |= _about_the_rule(asked, tell)
    yield answer


def _headline(rules: Ruleset, odds: Any) -> str:
    return (
        f"{title_of(rules)}: the attacker wins {percent(odds.attacker_wins)} of the time, and the defender "
        f"{percent(odds.defender_wins)}."
    )


def _notes(left_out: dict[str, list[Ruleset]], solved: list[Ruleset]) -> list[str]:
    names = [
        name if len(under) == len(solved) else f"{name} (under {', '.join(rules.title for rules in under)})"
        for name, under in left_out.items()
    ]
    found = [f"Not modelled: {'; '.join(names)}."] if names else []
    return found + list(dict.fromkeys(rules.caveat for rules in solved if rules.caveat))


def _more_figures(odds: Any) -> list[str]:
    chances = {"attacker_charges": "The attacker's charge is the one that arrives"} | LABELS
    averages = {
        "expected_exchanges": "Exchanges",
        "attackers_lost": "Attackers down",
        "defenders_lost": "Defenders down",
    }
    found = [
        f"{label}: {percent(getattr(odds, name))}"
        for name, label in chances.items()
        if name not in FIGURES and hasattr(odds, name)
    ]
    return found + [
        f"{label}, on average: {getattr(odds, name):.2f}" for name, label in averages.items() if hasattr(odds, name)
    ]


def _about_the_rule(asked: Asked, tell: Callable[[Ruleset], Any]) -> dict[str, str]:
    rules = asked.chosen
    again = '<button type="button" id="retell">Tell another</button>'
    return {
        "One fight, blow by blow": _or_why_not(lambda: tell(rules)._repr_html_() + again),
        f"How to play {rules.title}": _or_why_not(lambda: _steps(rules, asked.attacker, asked.defender)),
        "Our rulings": bullets(each.replace("`", "") for each in (*rules.rulings, *rules.game.rulings)),
    }


def _steps(rules: Ruleset, attacker: Fighter, defender: Fighter) -> str:
    return dataclasses.replace(card(rules, attacker, defender, seed=1), example=None)._repr_html_()


def _or_why_not(html: Callable[[], str]) -> str:
    try:
        return html()
    except Exception as error:
        return bullets([failures.explain(error)])
