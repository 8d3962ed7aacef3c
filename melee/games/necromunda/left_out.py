"""The names on a fighter that a ruleset does not model."""

from melee.games.necromunda import names
from melee.games.necromunda.fighter import Fighter
from melee.games.ruleset import Ruleset, left_out


def _in_save(fighter: Fighter) -> list[str]:
    """The armour among its skills that its `save` is good enough to hold. Any other has done nothing."""
    suits = {name: names.SUITS[name] for name in fighter.skills if name in names.SUITS}
    best = min([7, *suits.values(), *[5] * ("Armourweave" in fighter.skills)])
    return [name for name, save in suits.items() if fighter.save <= save] + [*names.UNDERSUITS] * (fighter.save < best)


def not_modelled(rules: Ruleset, fighter: Fighter) -> list[str]:
    options = rules.options
    also = {*rules.now(rules.models), *(["Combat Chems"] if options.combat_chems else [])}
    skills = left_out(
        fighter.skills,
        {*names.SKILLS, "Extra Arm", "Third Arm", *names.IDLE_SKILLS, *_in_save(fighter), *(also - {"Versatile"})},
    )
    on_weapons = [trait for weapon in fighter.in_play for trait in weapon.traits]
    on_weapons += ["Knockback"] * ("Bull Charge" in fighter.skills)
    traits = left_out(
        on_weapons, {*names.TRAITS, *names.RARE_TRAITS, *names.IDLE_TRAITS, *(also - {"Bionic Arm", "Combat Chems"})}
    )
    return traits + skills
