"""The game: how a fight opens, who is active, the coup de grâce and what is left out."""

import dataclasses
import importlib
from typing import Any

from melee import steps
from melee.engine import ATTACKER, DEFENDER, MeleeError, Side, Step, change, if_standing, in_order, say
from melee.engine.language.steps import base_of
from melee.games.necromunda import arms, brawl, cards, charge, chems, damage, kit, names
from melee.games.necromunda.arms import from_behind
from melee.games.necromunda.damage import OUT_OF_ACTION, SERIOUS, Blow, Body, Condition
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.necromunda.names import ARMOUR, best_suit
from melee.games.necromunda.trials import trials
from melee.model.cells import Strength
from melee.model.options import option
from melee.model.ruleset import Bout, Rule, Ruleset, left_out

# The names on a fighter that a ruleset does not model.


_SKILLS = frozenset((*names.SKILLS, *names.RARE_SKILLS, *names.IDLE_SKILLS, *names.NOT_IN_A_DUEL))
_TRAITS = frozenset((*names.TRAITS, *names.RARE_TRAITS, *names.IDLE_TRAITS, *names.NOT_IN_A_DUEL))


def _in_save(fighter: Fighter) -> list[str]:
    """The armour among its skills that its `save` is good enough to hold. Any other has done nothing."""
    worn = [ARMOUR[name] for name in fighter.skills if name in ARMOUR]
    with_undersuit = best_suit(fighter.skills) - 1
    return [each.name for each in worn if fighter.save <= (with_undersuit if each.undersuit else each.save)]


def not_modelled(rules: Ruleset, fighter: Fighter) -> list[str]:
    options = rules.options
    also = {*rules.now(rules.models), *(["Combat Chems"] if options.combat_chems else [])}
    skills = left_out(left_out(fighter.skills, _SKILLS), {*_in_save(fighter), *also})
    on_weapons = [trait for weapon in fighter.in_play for trait in weapon.traits]
    return left_out(left_out(on_weapons, _TRAITS), also - {"Bionic Arm", "Combat Chems"}) + skills


# What all its rulesets share: how a fight opens, who is active, the coup de grâce and what is left out.


ARTICLE = '"Rethinking Close Combat" by Minowar, with Damon Johnson, Willem and ComboBreaker'
_OPTIONS = {
    "from_behind": option([False, True], "the charge comes from behind the defender", search=()),
    "combat_chems": option([False, True], "a fighter with Combat Chems uses them whenever it is active", search=()),
    "charging": option([True, False], "the attacker charges, and is not already in base contact", search=()),
    "empty_pistols": option([False, True], "every Sidearm is out of ammo", search=()),
    "pistol_whip": option(
        [False, True], "an empty Sidearm keeps its die, as a club", search=(), learn="pistol-whipping"
    ),
}


def _opening(first: Bout[Fighter]) -> Bout[Fighter]:
    options = first.options
    if not options.charging:
        if options.from_behind:
            raise MeleeError("from_behind is a kind of charge, but charging is off. Leave out one of the two options.")
        first = dataclasses.replace(first, charge=False)
    if options.empty_pistols:
        a, b = (_out_of_ammo(fighter, options.pistol_whip) for fighter in first.fighters)
        first = dataclasses.replace(first, fighters=(a, b))
    return first


def _out_of_ammo(fighter: Fighter, pistol_whip: bool) -> Fighter:
    weapons = []
    for weapon in fighter.weapons:
        if not weapon.sidearm:
            weapons.append(weapon)
        elif pistol_whip:
            weapons.append(Weapon(name=f"{weapon.name} (empty)", S=Strength(0, True), AP=0, D=1, traits=("Sidearm",)))
    return dataclasses.replace(fighter, weapons=tuple(weapons))


def _around(bout: Bout[Fighter], rule: Rule) -> Step[None]:
    fought = chems.with_any_dose(bout, rule)
    opening = "charges from behind" if from_behind(bout) else "charges" if bout.charge else "is active"
    finish = if_standing(bout.active, change(bout.passive, _coup_de_grace, bout.active))
    return in_order(say(bout.active, opening), fought, finish)


def _actives(first: Bout[Fighter]) -> list[Side]:
    attacking, defending = (_activation(first, side) for side in (ATTACKER, DEFENDER))
    if first.charge:
        return defending + attacking
    return attacking[1:] + defending + attacking[:1]  # the first exchange only began the attacker's activation


def _activation(first: Bout[Fighter], side: Side) -> list[Side]:
    return [side, side] if "Rain of Blows" in first[side].skills else [side]


def _coup_de_grace(target: Condition, active: Side) -> Step[Condition] | Condition:
    return say(active, "delivers the coup de grâce", OUT_OF_ACTION) if target.status == SERIOUS else target


def _invention() -> Any:
    """Its rule in parts is a ruleset, and so needs the game first."""
    return importlib.import_module("melee.games.necromunda.invention")


def _damage(bout: Bout[Fighter], side: Side, points: int) -> Step[None]:
    return change(side, _suffer, points, arms.body(bout, side))


def _suffer(target: Condition, points: int, body: Body) -> Step[Condition] | Condition:
    return target if target == OUT_OF_ACTION else damage.suffer(target, points, Blow(S=0, AP=0, D=points), body)


steps.game(
    "necromunda",
    title="Necromunda (2023 fighters)",
    charge_bonus=steps.charge_bonus(1, "extra dice for the charger"),
    options=_OPTIONS,
    importer="necromunda",
    charted={"A": range(1, 7), "WS": range(6, 1, -1)},
    approach=charge.APPROACH,
    crowd=brawl.CROWD,
    kit=kit.Armoury(),
    ingredients=lambda: _invention().INGREDIENTS,
    in_parts=lambda: _invention().IN_PARTS,
    start=lambda fighter: Condition(fighter.W, overlay=2 * ("Ablative Overlay" in fighter.skills)),
    hurt=lambda now, start: base_of(now)[:3] != base_of(start)[:3],
    damage=_damage,
    built_in=(*names.TRAITS, *names.SKILLS),
    idle=frozenset((*names.NO_EFFECT, *names.NOT_IN_A_DUEL)),
    on_a_reaction=("Counter-attack", "Disarm", "Entangle", "Scrap Shield"),
    parts={"wound_table": damage.to_wound, "injury_dice": damage.INJURY_DICE},
    opening=_opening,
    actives=_actives,
    around=_around,
    standing=(
        lambda fighter: (
            {"wounds": range(fighter.W + 1), "flesh_wounds": range(fighter.T)}
            | ({"overlay": range(3)} if "Ablative Overlay" in fighter.skills else {})
        )
    ),
    fixed=("W", "T"),
    traits_change_blows=True,
    not_modelled=not_modelled,
    baseline="necromunda-2023",
    lanes=("A", "WS", "charge_bonus", "AP", "save", "S"),
    trials=trials,
    card=cards.each_hit,
    glossary=cards.GLOSSARY,
    rulings=(
        "The 2023 rules and profiles come from fan transcriptions, not the printed book.",
        "Fighters meet face to face, on open ground, and nobody retreats. In a duel the charge has already arrived. "
        "Pistols never run out, unless an option empties them all from the start.",
        "The first exchange is the attacker's charge. After it nobody charges and the active fighter alternates. Rain "
        "of Blows makes a fighter active for two exchanges running.",
        "A fighter uses the first two weapons listed. If one of them is Paired or Unwieldy, it uses that one alone. "
        "A Suspensor, like Bulging Biceps, frees the other hand. A gun or grenade with neither Melee nor Sidearm, such "
        "as a lasgun, is passed over. A fighter from a gang tool's file uses the pair that does best against a plain "
        "specialist.",
        "With two weapons, neither a Sidearm, the first listed takes the odd die and lands first. So their order "
        "matters: list the better one first.",
        "A Power Pack weapon takes no hand and adds one die, after those of the weapons in hand. A Third Arm or Extra "
        "Arm adds one unarmed die with Rending, last of all. Las, plasma and melta weapons have AP 0 against a reflec "
        "shroud. We know them by their names, or by the trait Melta.",
        "An Ablative Overlay makes the fight's first armour save 2 better and its second 1 better, or gives 5+ and "
        "then 6+ with no armour. A hit that the AP still leaves with no save uses up a layer too. One that ignores "
        "armour does not, and nor does one that is saved on a field.",
        "A fighter's save is taken as typed, with its armour in it and without shields or fields. Heavy carapace among "
        "its skills makes its Initiative worse by 1. Armourweave makes its save at least 5+.",
        "A fighter charged from behind (an option) is at −1 to hit in that exchange and has no shield, but keeps its "
        "save. Backstab acts only then.",
        "A natural 1 always misses, and a natural 6 is no automatic hit. Sidearms get no accuracy.",
        "Parries and Step Aside are used at the first chance, on the most dangerous hit. All hits land, one at a time.",
        "Rapid Fire (1) rolls a Firepower die for each hit that lands in melee. Only the first of its hits can be a "
        "natural 6 or a critical.",
        "Master-crafted rolls its weapon's first miss of the first exchange again, and that die can't be parried.",
        "Crushing Blow takes the first die that is not a Sidearm's. Web works on any wound, rolled or automatic, and "
        "can be dodged.",
        "A natural 5 that disarms (the Disarm skill with a Disarm weapon) is parried as early as a natural 6, and does "
        "nothing else.",
        "Combat Chems are off unless the option is set. Their roll lasts for one exchange.",
        "Shields count only while in hand. Fields never burn out. Bio-booster adds nothing to True Grit.",
        "Bull Charge gives its Strength but not its Knockback. Jump Boosters never malfunction, and give Sidearms "
        "no Strength.",
    ),
)(Fighter)
