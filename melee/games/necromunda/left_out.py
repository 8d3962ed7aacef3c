"""The names on a fighter that a ruleset does not model."""

from melee.games.necromunda import names
from melee.games.necromunda.armour import ARMOUR, best_suit
from melee.games.necromunda.fighter import Fighter
from melee.games.ruleset import Ruleset, left_out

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
