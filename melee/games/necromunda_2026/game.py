"""The game of 2026: how a fight is set up, how far a charge goes, and what is left out."""

from melee import steps
from melee.engine import Step, change, die
from melee.games.necromunda.trials import tried_on
from melee.games.necromunda_2026 import activation, cards, crowd, kit, names
from melee.games.necromunda_2026.damage import Condition, suffer, to_wound
from melee.games.necromunda_2026.fighter import PLAIN, Fighter
from melee.games.necromunda_2026.ingredients import INGREDIENTS
from melee.model.ruleset import Ruleset, left_out

_BUILT_IN = tuple(dict.fromkeys((*names.TRAITS, *names.MODELLED)))
_IDLE = frozenset((*names.IDLE_TRAITS, *names.IDLE_SKILLS))


def _start(fighter: Fighter) -> Condition:
    runs_out = tuple(name for name in ("Refractor field", "Single Shot", "Stimm-slug stash") if name in fighter.names)
    return Condition(fighter.W, runs_out=runs_out)


def _charge_range(fighter: Fighter) -> Step[int]:
    if mount := fighter.worn.get("mount"):
        move = dict(mount.adds)["M"]
    else:
        move = max(fighter.needed("M", "A charge from a distance") + fighter.from_gear("M"), 0)
    move += 3 * ("Jump booster" in fighter.skills)
    return die(f'Charge ({move}" + D6)', range(move + 1, move + 7), '{}"'.format)


def _nerve(fighter: Fighter, enemy: Fighter) -> Step[bool] | None:
    return activation.will_check(fighter, "Charging a Terrifying enemy") if "Terrifying" in enemy.skills else None


def _not_modelled(rules: Ruleset, fighter: Fighter) -> list[str]:
    """With any second armour, harness or mount, and the part of Bull Charge that is Knockback."""
    found = left_out(fighter.names, {*_BUILT_IN, *_IDLE, *rules.now(rules.models)})
    found += [name for name in names.gear(*names.ONE_EACH) if name in fighter.skills and not fighter.wears(name)]
    return found + ["Knockback 6+"] * ("Bull Charge" in fighter.skills)


def _trials() -> list[tuple[str, Fighter, Fighter]]:
    """As in 2023, a blade is not made a pistol. Nor is gear tried, or a gang rule that only copies a skill."""
    traits = [name.replace(" x+", " 5+").replace(" x", " 2") for name in names.TRAITS if name != "Light"]
    skills = (*names.SKILLS, "Combat Chems", "Furious Charge", "Poison Blood")
    return tried_on(PLAIN, traits, skills, alone=("Heavy", "Paired 2"))


steps.game(
    "necromunda-2026",
    title="Necromunda (2026)",
    charge_bonus=steps.charge_bonus(1, "extra dice for the charger's Primary weapon"),
    importer="necromunda-2026",
    charted={"A": range(1, 7), "WS": range(6, 1, -1)},
    approach=steps.Approach(
        ranges={"plus-d6": _charge_range},
        titles={"plus-d6": "M + D6"},
        nerve=_nerve,
        leaves_out=lambda at_reach: ["Stimm-slug stash"],
        rulings=(
            "A charge at a Terrifying enemy needs a Willpower check each time, or the charger stays where it is. A "
            "jump booster is lit for every charge. A stimm-slug is kept for the fight, and adds no range.",
        ),
    ),
    crowd=crowd.CROWD,
    kit=kit.Armoury(),
    ingredients=INGREDIENTS,
    baseline="necromunda-2026",
    start=_start,
    hurt=lambda now, start: now.down or now.wounds < start.wounds,
    lost=lambda now, start, fighter: max(start.wounds - now.wounds, 0),
    damage=lambda bout, side, points: change(side, suffer, points, 1, "Bio-booster" in bout[side].skills),
    around=activation.around,
    built_in=_BUILT_IN,
    idle=_IDLE,
    not_modelled=_not_modelled,
    standing=(lambda fighter: {"wounds": range(fighter.W + 1)}),
    parts={"wound_table": to_wound, "to_hit": lambda bout, side: 0},
    fixed=("W",),
    lanes=("WS",),
    trials=_trials,
    card=cards.EACH_HIT,
    rulings=(
        "The 2026 rules and profiles come from one fan transcription, dmitrriykriv/necromunda-digital, not the printed "
        "books. A separate fan calculator, Seewhy3160/necromunda-n26-attack-simulator, agrees on the hit, save and "
        "Injury rolls. The order of striking and the single reply rest on the transcription alone.",
        "The first exchange is the attacker's charge. After it the active fighter alternates, where the game rolls for "
        "priority each round. Nobody retreats, the charger can see its target, and pistols never run out.",
        "The fight ends once anyone is down. There is no coup de grâce, which takes an action of its own. The second "
        "exchange of Rain of Blows is part of the same activation, and is not counted apart.",
        "A fighter's stats are typed without its gear, which adds to them. It has the use of one armour, the best. An "
        "accessory is on its first las weapon. We know las, plasma and melta weapons by their names.",
        "A stimm-slug is taken in the first activation, and a jump booster is lit for a charge. A refractor field is "
        "used when it is better than the armour.",
        "Fear is checked once, as an activation begins. Fearsome and Terrifying are skills, and so are lost when "
        "Injured. Concussive acts even if the wound is saved or dodged. It adds up, and tells from the next exchange.",
    ),
)(Fighter)
