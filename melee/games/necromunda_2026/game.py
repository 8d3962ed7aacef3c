"""The game of 2026: how a fight is set up, and what is left out."""

from melee.engine import Fight
from melee.games.necromunda_2026.damage import Condition, conditions
from melee.games.necromunda_2026.fighter import GEAR, IDLE_TRAITS, SKILLS, TRAITS, Fighter
from melee.games.ruleset import Game, Ruleset, left_out


def _fight(rules: Ruleset, attacker: Fighter, defender: Fighter) -> Fight:
    start = Condition(attacker.W), Condition(defender.W)
    return rules.set_up((attacker, defender), start, (conditions(attacker), conditions(defender)))


def _not_modelled(rules: Ruleset, fighter: Fighter) -> list[str]:
    traits = [trait for weapon in fighter.weapons for trait in weapon.traits]
    return [*left_out(traits, (*TRAITS, *IDLE_TRAITS)), *left_out(fighter.skills, (*SKILLS, *GEAR))]


GAME = Game(
    name="necromunda-2026",
    title="Necromunda (2026)",
    order=2,
    fighter=Fighter,
    fight=_fight,
    not_modelled=_not_modelled,
    attacks=range(1, 7),
    skills=range(6, 1, -1),
    lanes=("WS",),
    rulings=(
        "The 2026 rules and profiles come from one fan transcription, dmitrriykriv/necromunda-digital, not the printed "
        "books. A separate fan calculator, Seewhy3160/necromunda-n26-attack-simulator, agrees on the hit, save and "
        "Injury rolls. The order of striking and the single reply rest on the transcription alone.",
        "The first exchange is the attacker's charge. After it the active fighter alternates, where the game rolls for "
        "priority each round. Nobody retreats, the charger can see its target, and pistols never run out.",
        "The fight ends once anyone is down. There is no coup de grâce, which takes an action of its own.",
    ),
)
