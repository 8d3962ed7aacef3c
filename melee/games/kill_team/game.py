"""How a Kill Team fight is set up, and what it leaves out."""

from melee.engine import Fight
from melee.games.kill_team.fighter import TRAITS, Condition, Fighter, conditions
from melee.games.ruleset import Game, Ruleset, left_out


def _fight(rules: Ruleset, attacker: Fighter, defender: Fighter) -> Fight:
    a, b = Condition(attacker.W, attacker.W), Condition(defender.W, defender.W)
    listed = conditions(a, _damages(defender)), conditions(b, _damages(attacker))
    return rules.set_up((attacker, defender), (a, b), listed)


def _damages(fighter: Fighter) -> tuple[int, int]:
    return fighter.weapon.normal, fighter.weapon.critical


GAME = Game(
    name="kill-team",
    title="Kill Team (2024)",
    order=3,
    fighter=Fighter,
    fight=_fight,
    not_modelled=lambda rules, fighter: left_out(fighter.weapon.traits, TRAITS),
    attacks=range(1, 7),
    skills=range(6, 1, -1),
    rulings=(
        "The rules and profiles come from fan copies of the core rules and their commentary, not the printed book.",
        "An exchange is one Fight action. The attacker is active in the first, and then the active fighter alternates.",
        "Left out: assists, ploys, equipment, and the abilities of teams and operatives.",
    ),
)
