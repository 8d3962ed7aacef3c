"""`showdown`: ComboBreaker's Rule #1. Both roll, each hit strikes or blocks, and all strikes land at the end."""

from typing import Any

from melee.engine import ATTACKER, DEFENDER, Side, Step, if_standing, in_order, say
from melee.games.cells import OneOf, YesNo
from melee.games.necromunda import strike_or_block as duel
from melee.games.necromunda.arms import Arm, from_behind
from melee.games.necromunda.attack import attack, strike_and_react
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.game import ARTICLE, CHARGE_DICE, GAME, SITUATION
from melee.games.options import Option, Values, play_options
from melee.games.ruleset import Bout, Ruleset


def exchange(bout: Bout[Fighter]) -> Step[Any]:
    if from_behind(bout):
        return strike_and_react(bout, ATTACKER)
    dice = duel.pools(bout, _arm)
    if bout.charge and _outreaches(bout):
        charge = if_standing(ATTACKER, attack(dice[ATTACKER])) if bout.options.versatile == "strikes-first" else None
        return in_order(say(DEFENDER, "has a Versatile weapon, and strikes first"), attack(dice[DEFENDER]), charge)
    return duel.strike_or_block(dice, bout.active, delayed=True, block_strikes=bout.options.blocks == "any")


def _arm(bout: Bout[Fighter], side: Side, weapon: Weapon | None) -> Arm:
    options, skills = bout.options, bout[side].skills
    unwieldy = weapon is not None and "Unwieldy" in weapon.traits
    clumsy = unwieldy and not ("Bulging Biceps" in skills and options.bulging_biceps)
    bare = weapon is None and not ("Bionic Arm" in skills and options.bionic_arm)
    arm = duel.arm(bout, side, weapon, -(clumsy or (bare and options.unarmed == "to-hit")))
    if bare and options.unarmed == "strength":
        arm = arm.stronger(-1)
    six = (arm.six[0]._replace(auto_wound=True),) if options.critical == "auto-wound" else (arm.six[0], arm.blow)
    return arm._replace(die=arm.die._replace(special=5 if unwieldy else 6), six=six)


def _outreaches(bout: Bout[Fighter]) -> bool:
    def versatile(fighter: Fighter) -> bool:
        return fighter.wields("Versatile") or (fighter.wields("Sidearm") and bout.options.versatile_pistols)

    return versatile(bout[DEFENDER]) and not versatile(bout[ATTACKER]) and bout.options.versatile != "off"


def _steps(options: Values) -> list[str]:
    steps = ["roll together", "unarmed and Unwieldy modifiers", "criticals", "strike or block", "delayed damage"]
    return steps + ["Versatile"] * (options.versatile != "off")


RULESET = Ruleset(
    name="showdown",
    game=GAME,
    exchange=exchange,
    title="Showdown",
    summary="Rule #1. Both roll at once, then take turns to strike or block with each hit. Strikes land at the end.",
    author="ComboBreaker (Gang Showdown), with variants by Willem",
    source=f"Rule #1 of {ARTICLE}",
    evidence="reconstructed from the article's description",
    colour="#CC6677",
    order=1,
    declared=(
        CHARGE_DICE,
        *play_options(),
        Option("blocks", "any", OneOf(("any", "unspent")), "a block cancels any hit, or only one that is unspent"),
        Option(
            "critical",
            "auto-wound",
            OneOf(("auto-wound", "two-wound-rolls")),
            "a critical wounds with no roll or, as in the earlier version, is two hits",
        ),
        Option("unarmed", "to-hit", OneOf(("to-hit", "strength")), "unarmed dice are at −1 to hit, or at −1 Strength"),
        Option("bionic_arm", False, YesNo(), "a Bionic Arm lifts the unarmed penalty", step="Bionic Arm"),
        duel.EMPTY_HANDS,
        duel.PISTOL_ACCURACY,
        Option("bulging_biceps", False, YesNo(), "Bulging Biceps lifts Unwieldy's −1 to hit", step="Bulging Biceps"),
        duel.IMPROBABLE,
        Option(
            "versatile",
            "strikes-first",
            OneOf(("strikes-first", "halts", "off")),
            "a defender that outreaches the charger strikes first, halts the charge, or gains nothing",
        ),
        Option("versatile_pistols", False, YesNo(), "Sidearms count as Versatile", step="Versatile pistols"),
        *SITUATION,
    ),
    steps=_steps,
    also_models=lambda options: ["Versatile"] * (options.versatile != "off") + ["Bionic Arm"] * options.bionic_arm,
    rulings=(
        "A block may cancel a strike that is already set aside. Versatile and 7+ rest on Willem's review alone.",
        "Best play assumes an enemy that also plays its best. Of equally good moves it strikes before it blocks.",
        "Step Aside, Counter-attack, Disarm, Entangle's −2 and a Scrap Shield do nothing.",
        "A critical wounds with no roll already, so Shock adds nothing to it.",
        "An improbable hit is a plain hit. Of a two-wound-roll critical, the first hit still counts as a natural 6.",
        "A fighter charged from behind gets no duel: that exchange follows the 2023 rules.",
        "Left out: pistol-whipping, Marksman, Impetuous, Unwieldy blows on several targets, the longer charge range.",
    ),
)
