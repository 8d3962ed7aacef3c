"""What the studies behind the notebooks share."""

from collections.abc import Iterable, Mapping, Sequence

from melee.analysis import fights
from melee.games.profiles import Fighter, Profile
from melee.games.ruleset import Ruleset
from melee.present.blocks import Block, bullets, definitions, folded, heading, note, stack
from melee.present.words import listing


def left_out(rulesets: Iterable[Ruleset], fighters: Iterable[Fighter]) -> dict[str, list[str]]:
    """Each trait or skill that a ruleset does not model, with the titles of those rulesets."""
    found: dict[str, dict[str, None]] = {}
    everyone = list(fighters)
    for rules in rulesets:
        for name in fights.not_modelled(rules, *(each for each in everyone if each.game == rules.game.name)):
            found.setdefault(name, {})[rules.title] = None
    return {name: list(found[name]) for name in sorted(found)}


def cautions(rulesets: Sequence[Ruleset], fighters: Iterable[Fighter] = ()) -> str:
    """What must be said beside a result: the rulesets' caveats, and what they leave out."""
    missing = left_out(rulesets, fighters)
    always = [name for name, titles in missing.items() if len(titles) == len({each.title for each in rulesets})]
    groups = {"Not modelled": always, "Not modelled under some rules": [name for name in missing if name not in always]}
    caveats = dict.fromkeys(rules.caveat for rules in rulesets if rules.caveat)
    return " ".join([*caveats, *(f"{heading}: {listing(names)}." for heading, names in groups.items() if names)])


def stat_name(fighter: Fighter, stat: str) -> str:
    """What a game calls the stat that `A` or `WS` reaches."""
    header = fighter.locate(stat)[1].header
    return "Attacks" if header == "A" else header.replace("_", " ")


def stat_line(profile: Profile) -> str:
    cells = list(profile.as_row().items())[1:]
    return "; ".join(f"{header} {text}" for header, text in cells if text and text != "-")


def profiles(*fighters: Fighter) -> Block:
    """The fighters' stats and weapons, as a roster has them."""
    weapons = {weapon.name: stat_line(weapon) for fighter in fighters for weapon in fighter.weapons}
    named: dict[str, str] = {}
    for fighter in dict.fromkeys(fighters):
        named[fighter.name + " (defender)" * (fighter.name in named)] = stat_line(fighter)
    return folded("The fighters' profiles", definitions(named), definitions(weapons))


def small_print(
    terms: Mapping[str, str], rulesets: Sequence[Ruleset], fighters: Iterable[Fighter] = (), notes: Iterable[str] = ()
) -> Block:
    """The end of every page: its terms, what is left out, and each rule with its author and our rulings."""
    rules = list({each.name: each for each in rulesets}.values())
    games = list(dict.fromkeys(each.game for each in rules))
    missing = [
        name if len(titles) == len(rules) else f"{name} under {listing(titles)}"
        for name, titles in left_out(rulesets, fighters).items()
    ]
    on_file = list(notes)
    return stack(
        heading("Terms", 2),
        definitions(terms),
        heading("Rules and rulings", 2),
        note(f"Not modelled, so left out of the figures: {'; '.join(missing)}." if missing else ""),
        folded("Notes on the roster", bullets(on_file)) if on_file else None,
        "A ruling is our reading, where a rule is silent or can be read in two ways.",
        *(folded(f"Rulings for all of {game.title}", bullets(game.rulings)) for game in games if game.rulings),
        *(
            folded(
                f"{each.title} ({each.name}), by {each.author}",
                each.summary,
                f"Source: {each.source}. Evidence: {each.evidence}.",
                note(each.caveat),
                bullets(each.rulings) if each.rulings else None,
            )
            for each in rules
        ),
    )
