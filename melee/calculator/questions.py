"""The package's questions, as a link asks them, each answered under every ruleset."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping

from melee.ask import fights
from melee.ask.odds import LABELS, percent
from melee.calculator.answer import FIGURES, Answer, Row, bullets, table
from melee.calculator.asked import Asked, title_of
from melee.calculator.failures import explain
from melee.calculator.fields import within
from melee.engine import limits
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.present.rule_card import card
from melee.questions import Brawl, Charge, Duel, Odds, Question, solve, tell

_ARRIVES = "The attacker's charge is the one that arrives, on this turn or a later one"


def duel(asked: Asked) -> Iterator[Answer]:
    exchanges = fights.length(asked.link["exchanges"])
    return _compared(asked, Duel(asked.attacker, asked.defender, asked.chosen, exchanges))


def charge(asked: Asked) -> Iterator[Answer]:
    link = asked.link
    reach = fights.yes_no("reach", link.get("reach", False))
    question = Charge(asked.attacker, asked.defender, asked.chosen, link["distance"], link.get("range"), reach)
    return _compared(asked, question, _first_charge(question))


def mob(asked: Asked) -> Iterator[Answer]:
    ways = {name: asked.link[name] for name in ("rounds", *asked.game.crowd.arguments)}
    sides = _side(asked, "a", "Attacker", asked.attacker), _side(asked, "d", "Defender", asked.defender)
    return _compared(asked, Brawl(*sides, asked.chosen).replace(**ways))


def queue(asked: Asked) -> Iterator[Answer]:
    attackers = [asked.attacker] * fights.whole("Attackers", asked.link["queued"], 1, limits.QUEUE)
    return _compared(asked, Brawl(attackers, asked.defender, asked.chosen, queue=True))


def _side(asked: Asked, letter: str, title: str, first: Fighter) -> list[Fighter]:
    """The further members of a mob are like its first, unless the link gives them."""
    numbers = range(2, fights.whole(f"{title}s", asked.link[f"{letter}_count"], 1, limits.MOB) + 1)
    return [first] + [
        asked.fighter(f"{letter}{n}", f"{title} {n}") if within(asked.link, f"{letter}{n}") else first for n in numbers
    ]


def _first_charge(charge: Charge) -> str:
    gaps, nerve = charge.gaps_crossed(), charge.approach.nerve
    arrives = sum(chance for inches, chance in gaps.items() if inches >= charge.distance)
    if_it_dares = ", if it passes its test to charge" if nerve and nerve(*charge.fighters) else ""
    verdict = f"arrives this turn {percent(arrives)} of the time" if arrives else "can't arrive this turn"
    return f'{charge.attacker.name} {verdict}. It is sure to from {min(gaps)}" or less{if_it_dares}.'


def _compared(asked: Asked, question: Question, lead: str = "") -> Iterator[Answer]:
    """The answer as it grows: the chosen rule first, and a rule that fails costs only its own row."""
    chosen, solved, failed = asked.chosen, dict[Ruleset, Odds](), dict[Ruleset, str]()
    rows = {rules: Row(rules.name, title_of(rules), {}, rules is chosen) for rules in asked.rulesets}
    answer = Answer(f"{question.title}, {question.terms}", rows=list(rows.values()))
    yield answer
    for rules in sorted(rows, key=lambda rules: rules is not chosen):
        try:
            odds = solved[rules] = solve(question.replace(ruleset=rules))
        except Exception as error:
            failed[rules] = explain(error)
            del rows[rules]
        else:
            rows[rules] = rows[rules]._replace(figures={name: odds.figures[name] for name in FIGURES}, exact=odds.exact)
            if rules is chosen:
                answer.headline, answer.folded = f"{lead} {_headline(odds)}".strip(), _more_figures(odds)
        answer.rows, answer.problem = list(rows.values()), failed.get(chosen, "")
        answer.notes = list(filter(None, [lead, *asked.notes, *_notes(solved)]))
        answer.notes += [f"{title_of(rules)} is left out. {why}" for rules, why in failed.items() if solved]
        yield answer

    if chosen in solved:
        again = '<button type="button" id="retell">Tell another</button>'
        answer.folded |= {
            "One fight, blow by blow": _or_why_not(lambda: tell(question, asked.link.get("seed", 1))._repr_html_())
            + again,
            f"How to play {chosen.title}": _or_why_not(lambda: _steps(asked)),
            "Our rulings": bullets([*question.rulings, *chosen.rulings, *chosen.game.rulings]),
        }
        yield answer


def _headline(odds: Odds) -> str:
    a, d = (side[0].name for side in odds.question.sides)
    if len(odds.fighters) > 2 or a == d:
        a, d = "the attacking side", "the defending side"
    wins, loses, about = percent(odds.attacker_wins), percent(odds.defender_wins), "" if odds.exact else "about "
    return f"{title_of(odds.ruleset)}, {odds.terms}: {a} wins {about}{wins} of the time, and {d} {loses}."


def _notes(solved: Mapping[Ruleset, Odds]) -> Iterator[str]:
    """The first that was solved is the chosen one, if that could be."""
    for rules, odds in list(solved.items())[:1]:
        if isinstance(odds.question, Brawl):
            harm = f"{odds.attackers_lost:.2f} attackers and {odds.defenders_lost:.2f} defenders go down"
        else:
            damage = odds.attacker_damage_taken, odds.defender_damage_taken
            harm = "the attacker takes {:.2f} damage and the defender {:.2f}".format(*damage)
        yield f"On average, under {title_of(rules)}, {harm}."
    left_out = []
    for name in sorted({name for odds in solved.values() for name in odds.not_modelled}):
        under = [rules.title for rules, odds in solved.items() if name in odds.not_modelled]
        left_out.append(name if len(under) == len(solved) else f"{name} (under {', '.join(under)})")
    if left_out:
        yield f"Not modelled: {'; '.join(left_out)}."
    yield from dict.fromkeys(odds.caveat for odds in solved.values())
    yield from (f"≈ {rules.title}: {odds.estimate}" for rules, odds in solved.items() if not odds.exact)


def _more_figures(odds: Odds) -> dict[str, str]:
    if isinstance(odds.question, Brawl):
        title, heading = "Who goes down", "Place in its side"
        sides = [dict(enumerate(chances, 1)) for chances in (odds.attackers_down, odds.defenders_down)]
    else:
        title, heading = "Damage taken", "Damage"
        sides = [odds.damage_chances("attacker"), odds.damage_chances("defender")]
    numbers = sorted(sides[0].keys() | sides[1].keys())
    harm = [[str(number), *(percent(side[number]) if number in side else "" for side in sides)] for number in numbers]
    return {
        f"{title} under {odds.ruleset.title}": table([heading, "Attacker", "Defender"], harm).html(),
        "More figures": odds._repr_html_().replace(LABELS["attacker_charges"], _ARRIVES),
    }


def _steps(asked: Asked) -> str:
    return dataclasses.replace(card(asked.chosen, asked.attacker, asked.defender, seed=1), example=None)._repr_html_()


def _or_why_not(html: Callable[[], str]) -> str:
    try:
        return html()
    except Exception as error:
        return bullets([explain(error)])
