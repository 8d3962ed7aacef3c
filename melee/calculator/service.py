"""What the page asks of the package: the catalogue when it is built, and answers in the browser."""

import json
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

import melee
from melee.calculator import advice, asked, fields, questions
from melee.calculator import answer as failures
from melee.calculator import fields as fighters
from melee.calculator.answer import Answer
from melee.calculator.fields import Field, Link
from melee.design import choices
from melee.engine import limits
from melee.engine.errors import MeleeError, unknown
from melee.model import registry
from melee.model.cells import key
from melee.model.profiles import Fighter
from melee.model.ruleset import Game, Ruleset
from melee.present import rule_card
from melee.rosters.necromunda.items import TYPES
from melee.rosters.roster import Roster

_FIRST_FIGHTERS = ("Escher Queen", "Goliath Forge Tyrant")


class Question(NamedTuple):
    title: str
    fields: Sequence[Field]
    answer: Callable[[asked.Asked], Iterator[Answer]]
    suits: Callable[[Ruleset, Fighter], bool]
    """Whether a ruleset can answer it, given one of its game's fighters."""


def _is_necromunda(rules: Ruleset, _: Fighter) -> bool:
    return rules.game.name == "necromunda"


def _has_the_choice(rules: Ruleset, fighter: Fighter) -> bool:
    """A rule that fails here fails in a duel too, where its message is shown."""
    try:
        return choices.offers(rules, fighter)
    except MeleeError:
        return False


QUESTIONS = {
    "duel": Question("One against one", questions.DUEL, questions.duel, lambda rules, fighter: True),
    "charge": Question("Charge from a distance", questions.CHARGE, questions.charge, _is_necromunda),
    "mob": Question("One against a mob", questions.MOB, questions.mob, _is_necromunda),
    "advice": Question("Strike or block?", advice.FIELDS, advice.advice, _has_the_choice),
}


def answer(link: Link) -> Iterator[dict[str, Any]]:
    """The answer to a link, again each time that more of it is known."""
    try:
        name = link.get("ask") or "duel"
        if name not in QUESTIONS:
            raise MeleeError(unknown("question", name, QUESTIONS))
        for so_far in QUESTIONS[name].answer(asked.read(link)):
            yield so_far.for_the_page()
    except Exception as error:
        yield Answer(problem=failures.explain(error)).for_the_page()


def open_gang(game: str, files: Mapping[str, bytes]) -> Iterator[dict[str, Any]]:
    """The fighters in some files, which may come with a table of weapons."""
    found: dict[str, Any]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        try:
            paths = [Path(Path(name).name) for name in files]
            for path, content in zip(paths, files.values(), strict=True):
                path.write_bytes(content)
            gangs = [path for path in paths if not path.name.casefold().startswith("weapons.")]
            roster = melee.load_fighters(game, gangs or paths)
        except Exception as error:
            found = {"fighters": [], "notes": [failures.explain(error)]}
        else:
            found = {"fighters": [_with_notes(each, roster) for each in roster.values()], "notes": list(roster.notes)}
    yield found


def _with_notes(fighter: Fighter, roster: Roster) -> dict[str, str]:
    notes = roster.notes_on(fighter)
    return fighters.cells_of(fighter) | ({"notes": " ".join(notes)} if notes else {})


def build_fighter(game: str, type_and_kit: str) -> Iterator[dict[str, Any]]:
    try:
        yield {"fighters": [fighters.cells_of(melee.build_fighter(type_and_kit, game=game))], "notes": []}
    except Exception as error:
        yield {"fighters": [], "notes": [failures.explain(error)]}


def call(name: str, arguments: Sequence[Any]) -> Iterator[str]:
    """The worker's one way in. Each reply is JSON."""
    services: dict[str, Any] = {"answer": answer, "open_gang": open_gang, "build_fighter": build_fighter}
    return (json.dumps(reply) for reply in services[name](*arguments))


def catalogue() -> dict[str, Any]:
    """All that the form needs before the engine has loaded, and the first fight with its answer."""
    games, left_out = [], []
    for game in registry.games().values():
        try:
            games.append(_describe(game))
        except MeleeError as error:
            left_out.append(f"{game.title} is left out. {error}")
    if not games:
        raise MeleeError("\n".join(left_out))
    *_, first = answer(games[0]["link"])
    return {"games": games, "first": first, "leftOut": left_out, "mostBytes": limits.FILE_BYTES}


def _describe(game: Game) -> dict[str, Any]:
    roster, rulesets = melee.load_fighters(game.name), registry.rulesets_of(game.name)
    if all(name in roster for name in _FIRST_FIGHTERS):
        a, d = (roster[name] for name in _FIRST_FIGHTERS)
    else:
        plain = rule_card.plain_fighters(rulesets[0])[:2]
        a, d = plain[0], plain[-1]
    link = {"game": game.name, "rules": rulesets[0].name}
    for side, fighter in (("a", a), ("d", d)):
        link |= {f"{side}.{name}": text for name, text in _with_notes(fighter, roster).items()}
    most_weapons, types = fighters.carried(game).most, _types() if game.name == "necromunda" else []
    weapons = sorted((each for each in a.armoury.values() if not each.shoots_only), key=lambda each: key(each.name))
    return {
        "name": game.name,
        "title": game.title,
        "link": link,
        "stats": fighters.column_fields(game, game.fighter),
        "starts": fighters.start_fields(game, a),
        "weaponStats": fighters.column_fields(game, game.fighter.weapon_type) if most_weapons else [],
        "mostWeapons": most_weapons,
        "groups": [{"title": "Fighters", "fighters": [_with_notes(each, roster) for each in roster.values()]}, *types],
        "hasTypes": bool(types),
        "weapons": [fighters.cells_of(each) for each in weapons],
        "options": [{"name": rules.name, "fields": asked.option_fields(rules)} for rules in rulesets],
        "questions": list(_questions(rulesets, a)),
    }


def _types() -> list[dict[str, Any]]:
    """Necromunda's bare profiles, a group for each house."""
    houses: dict[str, list[dict[str, str]]] = {}
    for name, row in TYPES.items():
        houses.setdefault(row["house"], []).append(fighters.cells_of(melee.build_fighter(name)))
    return [{"title": f"Types, with no kit: {house}", "fighters": cells} for house, cells in houses.items()]


def _questions(rulesets: Sequence[Ruleset], fighter: Fighter) -> Iterator[dict[str, Any]]:
    for name, question in QUESTIONS.items():
        if titles := {rules.name: rules.title for rules in rulesets if question.suits(rules, fighter)}:
            rules = fields.one_of("rules", "Rule", titles)
            yield {"name": name, "title": question.title, "rules": rules, "fields": question.fields}
