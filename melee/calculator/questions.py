"""The questions that compare rulesets: a duel, a charge from a distance, and a mob."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import melee
from melee import brawls, charges
from melee.ask import fights
from melee.ask.odds import LABELS, for_how_long, percent
from melee.calculator import answer as failures
from melee.calculator import fields
from melee.calculator.answer import FIGURES, Answer, Row, bullets
from melee.calculator.asked import Asked, about_the_fighters, title_of
from melee.calculator.fields import read_fighter
from melee.engine import Exchanges, limits
from melee.model.cells import OneOf, YesNo
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.present.rule_card import card

_LENGTHS: tuple[Exchanges, ...] = (1, 2, 3, 4, "finish")
_NO_OR_YES = ("no", "yes")
LENGTH = fields.one_of("exchanges", "How long", {str(each): for_how_long(each) for each in _LENGTHS})
DUEL = [LENGTH]
CHARGE = [
    fields.one_of("distance", "Gap in inches", range(1, 25), 7),
    fields.one_of("range", "A charge covers", charges.RANGES),
    fields.one_of("reach", "Strike from a weapon's reach", _NO_OR_YES),
]
_ROUNDS = {"1": "one round", "2": "two rounds", "3": "three rounds", "finish": "to the finish"}
MOB = [
    fields.one_of("rounds", "How long", _ROUNDS, "finish"),
    fields.one_of("a_count", "Attackers", range(1, limits.MOB + 1), 1),
    fields.one_of("d_count", "Defenders", range(1, limits.MOB + 1), 2),
    fields.one_of("split", "The lone fighter's dice", {"even": "dealt round", "focus": "all at the first"}),
    fields.one_of("sweeping", "Sweeping blows", _NO_OR_YES),
]


def duel(asked: Asked) -> Iterator[Answer]:
    a, d, exchanges = asked.attacker, asked.defender, fights.length(fields.values(DUEL, asked.link)["exchanges"])
    return _each_ruleset(
        asked,
        f"{a.name} charges {d.name}, {for_how_long(exchanges)}",
        lambda rules: melee.duel(a, d, rules, exchanges),
        lambda rules: melee.narrate(a, d, rules, exchanges, asked.seed),
    )


def charge(asked: Asked) -> Iterator[Answer]:
    a, d, given = asked.attacker, asked.defender, fields.values(CHARGE, asked.link)
    distance, at_reach = fights.whole("distance", given["distance"], 1), YesNo().read(given["reach"])
    covers = OneOf(tuple(charges.RANGES)).read(given["range"])
    how = f"{charges.RANGES[covers]}, striking from reach" if at_reach else charges.RANGES[covers]
    return _each_ruleset(
        asked,
        f"{a.name} declares a charge at {d.name} from {distance}″ ({how}), to the finish",
        lambda rules: melee.charge(a, d, rules, distance, covers, at_reach),
        lambda rules: charges.narrate(a, d, rules, distance, covers, at_reach, asked.seed),
        charges.RULINGS,
    )


def mob(asked: Asked) -> Iterator[Answer]:
    given = fields.values(MOB, asked.link)
    ours = _side(asked, "a", "Attacker", asked.attacker, given["a_count"])
    theirs = _side(asked, "d", "Defender", asked.defender, given["d_count"])
    attackers, defenders = list(ours.values()), list(theirs.values())
    rounds, split, sweeping = fights.length(given["rounds"]), given["split"], YesNo().read(given["sweeping"])
    how = [_ROUNDS.get(str(rounds), f"{rounds} rounds")]
    if split == "focus":
        how.append("all dice at the first")
    if sweeping:
        how.append("with sweeping blows")
    return _each_ruleset(
        asked,
        f"{_named(attackers)} charging {_named(defenders)}, {', '.join(how)}",
        lambda rules: melee.brawl(attackers, defenders, rules, rounds, split, sweeping),
        lambda rules: brawls.narrate(attackers, defenders, rules, rounds, split, sweeping, asked.seed),
        brawls.RULINGS,
        ours | theirs,
    )


def _side(asked: Asked, letter: str, title: str, first: Fighter, count: str) -> dict[str, Any]:
    """The further members of a mob are like its first, unless the link gives them."""
    found = {letter: first}
    for number in range(2, fights.whole(f"{title}s", count, 1, limits.MOB) + 1):
        cells = fields.within(asked.link, f"{letter}{number}")
        found[f"{letter}{number}"] = read_fighter(asked.game, cells, f"{title} {number}") if cells else first
    return found


def _named(side: list[Fighter]) -> str:
    counted = Counter(fighter.name for fighter in side)
    return " and ".join(name if number == 1 else f"{number} × {name}" for name, number in counted.items())


def _each_ruleset(
    asked: Asked,
    title: str,
    solve: Callable[[Ruleset], Any],
    tell: Callable[[Ruleset], Any],
    rulings: Sequence[str] = (),
    mob: Mapping[str, Any] | None = None,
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
            solved = [each for each in rows if rows[each].figures]
            answer.notes = about_the_fighters(asked, mob) + _notes(left_out, solved)
            if rules is asked.chosen:
                answer.headline = _headline(asked, odds, bool(mob))
                answer.folded[f"More figures under {rules.title}"] = bullets(_more_figures(odds))
        yield answer

    problems = {row.problem for row in answer.rows}
    if len(problems) == 1 and all(problems):
        answer.problem, answer.rows = problems.pop(), []
    else:
        answer.folded |= _about_the_rule(asked, tell, rulings)
    yield answer


def _headline(asked: Asked, odds: Any, several: bool) -> str:
    a, d = asked.attacker.name, asked.defender.name
    if several or a == d:
        a, d = "the attacking side", "the defending side"
    wins, loses = percent(odds.attacker_wins), percent(odds.defender_wins)
    return f"{title_of(asked.chosen)}: {a} wins {wins} of the time, and {d} {loses}."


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
        "expected_rounds": "Rounds",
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


def _about_the_rule(asked: Asked, tell: Callable[[Ruleset], Any], rulings: Sequence[str]) -> dict[str, str]:
    rules = asked.chosen
    again = '<button type="button" id="retell">Tell another</button>'
    return {
        "One fight, blow by blow": _or_why_not(lambda: tell(rules)._repr_html_() + again),
        f"How to play {rules.title}": _or_why_not(lambda: _steps(rules, asked.attacker, asked.defender)),
        "Our rulings": bullets(each.replace("`", "") for each in (*rulings, *rules.rulings, *rules.game.rulings)),
    }


def _steps(rules: Ruleset, attacker: Fighter, defender: Fighter) -> str:
    return dataclasses.replace(card(rules, attacker, defender, seed=1), example=None)._repr_html_()


def _or_why_not(html: Callable[[], str]) -> str:
    try:
        return html()
    except Exception as error:
        return bullets([failures.explain(error)])
