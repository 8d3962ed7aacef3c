"""What the page asks of the package: the catalogue when it is built, and answers in the browser."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

import melee
from melee.calculator import fields
from melee.calculator.answer import Answer
from melee.calculator.asked import Asked
from melee.calculator.failures import explain
from melee.calculator.fields import Link
from melee.calculator.offered import offered
from melee.engine import limits
from melee.engine.errors import MeleeError, unknown
from melee.model import registry
from melee.model.cells import key
from melee.model.profiles import Fighter
from melee.model.ruleset import Game
from melee.present.link import cells_of, rule_cells
from melee.present.rule_card import plain_fighters
from melee.rosters.reader import reading_for
from melee.rosters.roster import Findings, Roster

Reply = dict[str, Any]
"""For the page's script. `web/types.d.ts` gives each one's shape."""


def answer(link: Link) -> Iterator[Reply]:
    """The answer to a link, again each time that more of it is known."""
    so_far = Answer()
    try:
        offers, name = offered(registry.game(link.get("game", ""))), link.get("ask") or "duel"
        if name not in offers:
            raise MeleeError(unknown("question", name, offers))
        for so_far in offers[name].answer(Asked({**link, **fields.values(offers[name].fields, link)})):
            yield so_far.for_the_page()
    except Exception as error:
        yield Answer(problem=explain(error), fields=so_far.fields).for_the_page()


def open_gang(game: str, files: Mapping[str, bytes]) -> Iterator[Reply]:
    """The fighters in some files, which may come with a table of weapons."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        paths = [Path(Path(name).name) for name in files]
        for path, content in zip(paths, files.values(), strict=True):
            path.write_bytes(content)
        gangs = [path for path in paths if not path.name.casefold().startswith("weapons.")]
        found = _fighters(lambda: melee.load_fighters(game, gangs or paths))
    yield found


def build_fighter(game: str, type_and_kit: str) -> Iterator[Reply]:
    yield _fighters(lambda: Roster([melee.build_fighter(type_and_kit, game=game)]))


def _fighters(load: Callable[[], Roster]) -> Reply:
    try:
        roster = load()
    except Exception as error:
        return {"fighters": [], "notes": [explain(error)]}
    return {"fighters": [_with_notes(each, roster) for each in roster.values()], "notes": roster.notes}


def _with_notes(fighter: Fighter, roster: Roster) -> dict[str, str]:
    notes = roster.notes_on(fighter)
    return cells_of(fighter) | ({"notes": " ".join(notes)} if notes else {})


def call(name: str, arguments: Sequence[Any]) -> Iterator[str]:
    """The worker's one way in. Each reply is JSON."""
    services: dict[str, Any] = {"answer": answer, "open_gang": open_gang, "build_fighter": build_fighter}
    return map(json.dumps, services[name](*arguments))


def catalogue() -> Reply:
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


def _describe(game: Game) -> Reply:
    roster, rulesets = fields.stock(game), registry.rulesets_of(game.name)
    plain = plain_fighters(rulesets[0])[:2]
    a, link = plain[0], rule_cells(rulesets[0])
    for side, fighter in (("a", a), ("d", plain[-1])):
        link |= {f"{side}.{name}": text for name, text in _with_notes(fighter, roster).items()}
    groups = defaultdict(list, Fighters=[_with_notes(each, roster) for each in roster.values()])
    types = reading_for(game, a.armoury, Findings()).types
    for name, house in types.items():
        groups[f"Types, with no kit: {house}"].append(cells_of(melee.build_fighter(name, game=game.name)))
    questions = []
    for name, offer in offered(game).items():
        if titles := {rules.name: rules.title for rules in rulesets if offer.suits(rules, a)}:
            picker = fields.one_of("rules", "Rule", titles)
            questions.append({"name": name, "title": offer.title, "rules": picker, "fields": offer.fields})
    weapons = sorted((each for each in a.armoury.values() if not each.shoots_only), key=lambda each: key(each.name))
    return {
        "name": game.name,
        "title": game.title,
        "link": link,
        "stats": fields.column_fields(game, game.fighter),
        "starts": fields.start_fields(game, a),
        "weaponStats": fields.column_fields(game, game.fighter.weapon_type),
        "mostWeapons": a.carried().most,
        "groups": [{"title": title, "fighters": cells} for title, cells in groups.items()],
        "kitExample": f"{next(iter(types))}, {a.as_row()['weapons']}" if types else "",
        "weapons": list(map(cells_of, weapons)),
        "options": {rules.name: fields.option_fields(rules) for rules in rulesets},
        "questions": questions,
    }
