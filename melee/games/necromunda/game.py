"""What the six rulesets share: who is active, Combat Chems, the coup de grâce and what is left out."""

import dataclasses
from typing import Any

from melee.engine import ATTACKER, DEFENDER, Fight, Side, Step, change, die, if_standing, in_order, say
from melee.games.cells import YesNo, key
from melee.games.necromunda import damage, house_traits, names
from melee.games.necromunda.arms import from_behind
from melee.games.necromunda.damage import OUT_OF_ACTION, SERIOUS, Condition
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.gang import read_gang
from melee.games.necromunda.trials import trials
from melee.games.options import Option, charge_bonus
from melee.games.ruleset import Bout, Game, Ruleset, left_out

ARTICLE = '"Rethinking Close Combat" by Minowar, with Damon Johnson, Willem and ComboBreaker'
CHARGE_DICE = charge_bonus(1, "extra dice for the charger")
SITUATION = (
    Option("from_behind", False, YesNo(), "the charge comes from behind the defender", search=()),
    Option("combat_chems", False, YesNo(), "a fighter with Combat Chems uses them whenever it is active", search=()),
)


def _fight(rules: Ruleset, attacker: Fighter, defender: Fighter) -> Fight:
    def exchange(bout: Bout[Fighter]) -> Step[None]:
        bout = house_traits.with_skills(bout)
        if "Combat Chems" in bout[bout.active].skills and bout.options.combat_chems:
            fought = _combat_chems(bout).then(lambda attacks: rules.exchange(_with_attacks(bout, attacks)))
        else:
            fought = in_order(rules.exchange(bout))
        opening = "charges from behind" if from_behind(bout) else "charges" if bout.charge else "is active"
        finish = if_standing(bout.active, change(bout.passive, _coup_de_grace, bout.active))
        return say(bout.active, opening).before(fought.before(None).before(finish))

    order = [DEFENDER] * _activations(defender) + [ATTACKER] * _activations(attacker)
    conditions = (_conditions(attacker, defender, rules), _conditions(defender, attacker, rules))
    return rules.set_up(
        (attacker, defender), (Condition(attacker.W), Condition(defender.W)), conditions, order, exchange
    )


def _activations(fighter: Fighter) -> int:
    return 1 + ("Rain of Blows" in fighter.skills)


def _combat_chems(bout: Bout[Fighter]) -> Step[int]:
    usual = bout[bout.active].A
    results = (1, usual + 1, usual + 2, usual + 2, usual + 3, usual + 3)
    return say(bout.active, "takes Combat Chems").before(die("Combat Chems", results, "Attacks {}".format))


def _with_attacks(bout: Bout[Fighter], attacks: int) -> Bout[Fighter]:
    fighters = list(bout.fighters)
    fighters[bout.active] = dataclasses.replace(bout[bout.active], A=attacks)
    return dataclasses.replace(bout, fighters=(fighters[0], fighters[1]))


def _coup_de_grace(target: Condition, active: Side) -> Any:
    return say(active, "delivers the coup de grâce", OUT_OF_ACTION) if target.status == SERIOUS else target


def _conditions(fighter: Fighter, enemy: Fighter, rules: Ruleset) -> tuple[Condition, ...]:
    """Fewer conditions solve faster, so leave out those that the enemy's weapons can't cause."""
    anything = house_traits.any_on(enemy) or house_traits.any_on(fighter)
    unarmed = all(weapon.sidearm for weapon in enemy.in_hand) or fighter.wields("Disarm") or "Disarm" in fighter.skills
    damages = anything or rules.house or unarmed or any("Toxin" not in weapon.traits for weapon in enemy.in_hand)
    toxin, web = anything or enemy.wields("Toxin"), anything or enemy.wields("Web")
    return damage.conditions(fighter.W, fighter.T, damages, toxin, web)


def _in_save(fighter: Fighter) -> list[str]:
    """The armour among its skills that its `save` is good enough to hold. Any other has done nothing."""
    suits = {name: names.SUITS[name] for name in fighter.skills if name in names.SUITS}
    best = min([7, *suits.values(), *[5] * ("Armourweave" in fighter.skills)])
    return [name for name, save in suits.items() if fighter.save <= save] + [*names.UNDERSUITS] * (fighter.save < best)


def _not_modelled(rules: Ruleset, fighter: Fighter) -> list[str]:
    options = rules.options
    also = {*rules.also_models(options), *(["Combat Chems"] if options.combat_chems else [])}
    skills = left_out(fighter.skills, {*names.SKILLS, *names.IDLE_SKILLS, *_in_save(fighter), *(also - {"Versatile"})})
    on_weapons = [trait for weapon in fighter.in_hand for trait in weapon.traits]
    on_weapons += ["Knockback"] * ("Bull Charge" in fighter.skills)
    traits = left_out(on_weapons, {*names.TRAITS, *names.IDLE_TRAITS, *(also - {"Bionic Arm", "Combat Chems"})})
    return [
        *(name for name in traits if key(name) not in house_traits.traits),
        *(name for name in skills if key(name) not in house_traits.skills),
    ]


GAME = Game(
    name="necromunda",
    title="Necromunda (2023 fighters)",
    order=0,
    fighter=Fighter,
    fight=_fight,
    not_modelled=_not_modelled,
    attacks=range(1, 7),
    skills=range(6, 1, -1),
    baseline="necromunda-2023",
    lanes=("A", "WS", "charge_bonus"),
    trials=trials,
    house_rules=house_traits.any_on,
    read_gang=read_gang,
    rulings=(
        "The 2023 rules and profiles come from fan transcriptions, not the printed book.",
        "Two fighters start face to face in base contact, on open ground. The charge always arrives, nobody retreats, "
        "and pistols never run out.",
        "The first exchange is the attacker's charge. After it nobody charges and the active fighter alternates. Rain "
        "of Blows makes a fighter active for two exchanges running.",
        "A fighter uses the first two weapons listed. If one of them is Paired or Unwieldy, it uses that one alone. "
        "A common gun or grenade with neither Melee nor Sidearm, such as a lasgun, is passed over.",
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
)
