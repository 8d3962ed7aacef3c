"""What the Space Hulk: XT article and the Math Hulk blog say, against the dice."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from melee.ask.duel import duel
from melee.ask.odds import Odds, percent
from melee.findings.claims import Claim, verdict
from melee.findings.space_hulk import GENESTEALER, beats, career, mean_score, or_pairs, steps_down, versus
from melee.games.space_hulk import building
from melee.games.space_hulk.building import Dice
from melee.model import folders
from melee.model.registry import ruleset
from melee.rosters.load import load_fighters

Models = Mapping[str, Any]
XT, FIRST, THIRD = "space-hulk-xt", "space-hulk-1e", "space-hulk-3e"
AUTHOR, BLOG = "M, on Space Hulk: XT", "Math Hulk"
CLAWS, HAMMER, STEALER = "Terminator with lightning claws", "Terminator with thunder hammer", "Purestrain Genestealer"
EVEN = 0.05
"""How far from even a fight may be and still count as even."""

EXAMPLES = {
    "Genestealer Hybrid": Dice(1, -2),
    "Brood Brother": Dice(1, -2),
    "Tactical Marine": Dice(1, -2),
    "Tactical Sergeant": Dice(1, -1),
    "Hybrid with pistol": Dice(1, -1),
    "Hybrid with close combat weapon": Dice(1, -1),
    "Assault Marine": Dice(1, 0),
    "Hybrid with power sword": Dice(1, 0),
    "Terminator": Dice(1, 0),
    "Tactical Sergeant with power sword": Dice(1, 1),
    "Terminator Sergeant with power sword": Dice(1, 1),
    "Marine with power sword and pistol": Dice(1, 1),
    HAMMER: Dice(1, 2),
    CLAWS: Dice(2, 2),
    STEALER: GENESTEALER,
}
"""The dice that the article prints."""


def claims() -> list[Claim]:
    models = load_fighters("space-hulk", folders.SHIPPED / "data" / "space-hulk")
    about_models = (_examples, _hammer_dice, _high_bonus, _trained, _ferocious, _hammer_alone, _genestealer, _broodlord)
    first, *rest = (claim(models) for claim in about_models)
    return [first, _or_rungs(), _step_up(), *rest]


def _examples(models: Models) -> Claim:
    right = {
        rules: sum(models[name].explain(rules).dice == dice for name, dice in EXAMPLES.items()) for rules in (XT, FIRST)
    }
    return Claim(
        AUTHOR,
        "A base, seniority, weapons and the ladder give back the first edition's dice.",
        "Each example in the article gets the dice that it prints, in XT and in the first edition.",
        tuple(f"{ruleset(rules).title}: {n} of {len(EXAMPLES)} examples agree." for rules, n in right.items()),
        verdict(*(n == len(EXAMPLES) for n in right.values())),
        rests_on="Our rule for who trades how often, which we chose to fit these examples. The first edition's dice "
        "are the article's own.",
    )


def _or_rungs() -> Claim:
    rungs = building.rungs()
    pairs = or_pairs(rungs)
    figures = tuple(
        f"{few} against {many} wins {percent(roll.attacker_wins, 2)} of rolls, ties {percent(roll.both_standing, 2)} "
        f"and loses {percent(roll.defender_wins, 2)}. To the finish it wins {percent(beats(few, many), 2)}."
        for few, many in pairs
        for roll in [versus(few, many)]
    )
    alike = (abs(beats(few, GENESTEALER) - beats(many, GENESTEALER)) <= EVEN for few, many in pairs)
    return Claim(
        AUTHOR,
        'Dice that the ladder joins with "or" are worth the same: 2 of the bonus is a fair price for a die.',
        f"Any two dice on one rung, fighting to the finish, each win {percent(0.5 - EVEN, 0)} to "
        f"{percent(0.5 + EVEN, 0)} of the time.",
        figures,
        verdict(*(abs(beats(few, many) - 0.5) <= EVEN for few, many in pairs)),
        given='Reading "or" as "equal". The ladder may be meant only as a choice of fighting style.',
        readings=((f"They beat a Genestealer equally often, to within {100 * EVEN:.0f} points.", verdict(*alike)),),
    )


def _step_up() -> Claim:
    paths = {
        "A model that never trades": [rung[0] for rung in building.rungs()],
        "A trained model with two weapons": career("trained"),
        "A ferocious model with two weapons": career("ferocious"),
    }
    drops = {who: steps_down(path) for who, path in paths.items()}
    figures = [f"{who} gains at every step." for who, found in drops.items() if not found] + [
        f"{who} goes from {old} (average score {mean_score(old):.2f}) up to {new} ({mean_score(new):.2f}), which "
        f"wins {percent(beats(new, old))} of fights against {old}. Its chance against a Genestealer goes from "
        f"{percent(beats(old, GENESTEALER))} to {percent(beats(new, GENESTEALER))}."
        for who, found in drops.items()
        for old, new in found
    ]
    on_genestealers = (
        all(beats(new, GENESTEALER) > beats(old, GENESTEALER) for old, new in pairwise(path)) for path in paths.values()
    )
    return Claim(
        AUTHOR,
        "A higher rung of the ladder is a better fighter.",
        "After each step up, a model beats its former self at least half the time, to the finish.",
        tuple(figures),
        verdict(*(not found for found in drops.values())),
        rests_on="Our rule for who trades how often.",
        readings=(
            ("A player may always refuse a trade.", verdict(not steps_down(next(iter(paths.values()))))),
            ("Each step improves its chance against a Genestealer.", verdict(*on_genestealers)),
        ),
    )


def _hammer_dice(models: Models) -> Claim:
    hammer, shield = models[HAMMER].weapons
    eager = models[HAMMER].replace(style="ferocious")
    as_one = eager.explain().dice
    as_two = eager.replace(weapons=[shield, hammer]).replace(count=1).explain().dice
    return Claim(
        AUTHOR,
        "A thunder hammer and storm shield could be 2d6 in place of 1d6+2.",
        "The article's own rules let such a model trade, if it wants every die that it can get.",
        (
            f"The article calls them one weapon, and extra dice need two. That leaves {as_one}.",
            f"As two weapons they could be {as_two}, which wins {percent(beats(as_two, as_one))} of fights against "
            f"{as_one}.",
        ),
        verdict(as_one == Dice(2, 0)),
        readings=(("The shield counts as a second weapon.", verdict(as_two == Dice(2, 0))),),
    )


def _high_bonus(models: Models) -> Claim:
    top = building.rungs()[-1][0]
    armed = {"two claws": models[CLAWS], "one weapon of the same worth": models[CLAWS].replace(count=1)}
    dice = {arms: model.explain().dice for arms, model in armed.items()}
    return Claim(
        AUTHOR,
        "A high bonus must be turned into dice.",
        f"No model that reaches {top} stays there.",
        (
            *(f"With {arms}, a Terminator ends on {found}." for arms, found in dice.items()),
            f"The ladder keeps {top} as a choice, and it beats a Genestealer {percent(beats(top, GENESTEALER))} of the "
            "time.",
        ),
        verdict(*(found != top for found in dice.values())),
        rests_on="Our ruling that the need for two weapons comes first.",
        readings=(("It speaks only of models with two weapons.", verdict(dice["two claws"] != top)),),
    )


def _trained(models: Models) -> Claim:
    dice = {name: models[name].explain().dice for name in (HAMMER, CLAWS)}
    return Claim(
        AUTHOR,
        "Trained models take the bonus in place of dice.",
        "The article's trained models that stand on a rung with a choice still roll one die.",
        tuple(f"{name}: {found}." for name, found in dice.items()),
        verdict(*(found.number == 1 for found in dice.values())),
        readings=(("They keep some of the bonus.", verdict(*(found.bonus > 0 for found in dice.values()))),),
    )


def _ferocious(_: Models) -> Claim:
    ends = [(rung[0], dice) for rung, dice in zip(building.rungs(), career("ferocious"), strict=True) if len(rung) > 1]
    return Claim(
        AUTHOR,
        "Ferocious models take dice, and are left with no bonus.",
        "On each rung with a choice, a ferocious model with two weapons ends on +0.",
        tuple(f"{start} becomes {dice}." for start, dice in ends),
        verdict(*(not dice.bonus for _, dice in ends)),
        rests_on="Our ruling that an odd +1, which buys no die, is kept.",
        readings=(("They keep no bonus that could buy a die.", verdict(*(d.bonus < building.PRICE for _, d in ends))),),
    )


def _hammer_alone(models: Models) -> Claim:
    armed = {"Hammer and shield": models[HAMMER], "The hammer alone": models[HAMMER].replace(weapons="Thunder hammer")}
    dice = {arms: (model.explain(XT).dice, model.explain(FIRST).dice) for arms, model in armed.items()}
    same = [xt == first for xt, first in dice.values()]
    return Claim(
        AUTHOR,
        "A thunder hammer is worth 3, and a storm shield 1.",
        "XT gives the first edition's dice, with the shield and without it.",
        tuple(f"{arms}: {xt} in XT, and {first} in the first edition." for arms, (xt, first) in dice.items()),
        verdict(*same),
        given='"Close Assault" (White Dwarf 117), which gives the whole bonus to the hammer.',
        readings=(("The two are always carried together.", verdict(same[0])),),
    )


def _marine(models: Models, name: str, enemy: str, **options: object) -> Odds:
    return duel(models[enemy], models[name], ruleset(THIRD, **options))


def _genestealer(models: Models) -> Claim:
    sergeant = "Terminator Sergeant with thunder hammer"
    printed: list[tuple[str, str, dict[str, object], tuple[float, ...]]] = [
        ("Lightning claws", CLAWS, {}, (52.8, 19.2, 27.9)),
        ("Lightning claws on Guard", CLAWS, {"guard": True}, (64.8, 18.5, 16.7)),
        ("A hammer Sergeant on Guard", sergeant, {"guard": True, "play": "safe"}, (71.6, 17.4, 11.0)),
    ]

    def found(name: str, options: dict[str, object]) -> list[float]:
        odds = _marine(models, name, STEALER, **options)
        return [100 * odds.defender_wins, 100 * odds.both_standing, 100 * odds.attacker_wins]

    def agree(**more: object) -> list[bool]:
        return [
            all(abs(ours - theirs) <= 0.1 for ours, theirs in zip(found(name, options | more), says, strict=True))
            for _, name, options, says in printed
        ]

    def shown(figures: Any) -> str:
        return " / ".join(f"{figure:.1f}" for figure in figures)

    return Claim(
        BLOG,
        "These are a third edition Marine's chances to win, tie and lose against a Genestealer.",
        "Each printed percentage is within 0.1 of the exact one.",
        tuple(
            f"{who}: it prints {shown(says)}, and we get {shown(found(name, options))}."
            for who, name, options, says in printed
        ),
        verdict(*agree()),
        given="Guard rolls one die again, as the blog has it, and the Sergeant plays to stay alive.",
        readings=(("Guard rolls all the Marine's dice again, or none.", verdict(*agree(guard_dice="all"))),),
    )


def _broodlord(models: Models) -> Claim:
    def rows(**more: object) -> list[tuple[str, float, float]]:
        on_guard = _marine(models, CLAWS, "Broodlord", guard=True, **more)
        return [
            ("A Terminator ties", 5.25, _marine(models, "Terminator", "Broodlord").both_standing),
            ("Lightning claws win", 11.81, _marine(models, CLAWS, "Broodlord").defender_wins),
            ("Lightning claws on Guard win", 18.84, on_guard.defender_wins),
        ]

    def agree(**more: object) -> list[bool]:
        return [abs(100 * exact - says) <= 0.1 for _, says, exact in rows(**more)]

    return Claim(
        BLOG,
        "Against a Broodlord, a Terminator ties 5.25% of rolls, and lightning claws win 11.81%, or 18.84% on Guard.",
        "Each printed percentage is within 0.1 of the exact one. We list only the Broodlord results that are in doubt.",
        tuple(f"{what} {percent(exact, 2)} of rolls, and it prints {says}%." for what, says, exact in rows()),
        verdict(*agree()),
        given="Mighty Blow adds the Broodlord's lowest die to its highest.",
        readings=(("Guard rolls all the Marine's dice again, or none.", verdict(*agree(guard_dice="all"))),),
    )
