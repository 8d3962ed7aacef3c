"""A game that answers every question. Its fighters are in warband.csv, and its weapons in warband_weapons.csv."""

from melee import steps


@steps.weapon(traits=["Concussion", "Cutting", "Heavy", "Parry"])
class Weapon:
    S: int = steps.number(-3, 6, signed=True)
    cost: int = steps.number(0, 500, None)


def has(weapons, trait):
    return any(trait in weapon.traits for weapon in weapons)


def only_recovers(bout, dice):
    """A stunned fighter rolls no dice. It only recovers."""
    return []


@steps.ingredient("when_stunned", title="{dazed}-die recovery", options={"dazed": [1, 2]})
def fights_on(bout, dice):  # `melee.invent` tries this in the place of `only_recovers`
    """A stunned fighter recovers, and still rolls the first {dazed} of its dice."""
    return dice[: bout.options.dazed]


@steps.ingredient("charge_bonus")
def furious_charge():
    """A charger rolls one more die."""
    return 1


@steps.game(
    "warband",
    baseline="warband",
    plain="Warrior",
    states={"stunned": False},
    hurt=lambda now, start: now.W < start.W or now.stunned,
    approach=lambda fighter: 2 * fighter.M,
    kit=lambda weapons: len(weapons) == 1 or not has(weapons, "Heavy"),
    ingredients=[fights_on, furious_charge],
)
class Fighter:
    """Simplified after Games Workshop's Mordheim, from memory. It is not the published game."""

    M: int = steps.number(1, 12)
    WS: int = steps.number(1, 10)
    S: int = steps.number(1, 10)
    T: int = steps.number(1, 10)
    W: int = steps.health(1, 10)
    I: int = steps.number(1, 10)
    A: int = steps.number(1, 10)
    save: int = steps.roll_needed(optional=True)
    weapons: tuple = steps.carries(Weapon, 1, 2)
    cost: int = steps.number(0, 2000, None)


def blow(bout, side, weapon):
    """One die, resolved to its end."""
    me, enemy, target = bout[side], bout[side.other], side.other
    to_hit = max((3 if me.WS > enemy.WS else 5 if enemy.WS > 2 * me.WS else 4) - bout.friends(side), 2)
    to_wound = min(max(4 + enemy.T - me.S - weapon.S, 2), 6)
    to_save = max(enemy.save + ("Cutting" in weapon.traits) - has(enemy.weapons, "Parry"), 2)

    loses_a_wound, stun = steps.damage(bout, target, 1), steps.become(target, stunned=True)
    injury = steps.passes("Injury", 3 if "Concussion" in weapon.traits else 4, yes="down", no="stunned")
    last_wound = injury.then(lambda down: loses_a_wound if down else stun)
    harm = steps.look(target, lambda now: now.W == 1).then(lambda last: last_wound if last else loses_a_wound)
    save = steps.passes("To save", to_save).then(lambda saved: None if saved else harm) if to_save <= 6 else harm
    wound = steps.passes("To wound", to_wound).then(lambda wounds: save if wounds else None)
    return steps.if_standing(target, steps.passes("To hit", to_hit).then(lambda hits: wound if hits else None))


@steps.ruleset(
    "warband",
    game="warband",
    author="melee-notebooks, after Mordheim",
    parts={"when_stunned": only_recovers},
    card=[
        "Take a turn each. Heavy goes last. Otherwise a charger goes first, then the higher I, then the active one.",
        "Roll A dice with your first weapon, and then one with any second. Resolve each die before the next.",
        "{when_stunned}",
        "Hit on 3+ with the higher WS, 5+ against more than twice yours, or else 4+. Each friend makes that 1 better.",
        "Wound on 4 + T − S, from 2+ to 6+. A wound that is not saved takes a Wound.",
        "If that would be the last Wound, the target is down on 4+. Otherwise it keeps the Wound, and is stunned.",
    ],
    card_traits={"Concussion": "Down on 3+.", "Cutting": "Saves are 1 worse.", "Parry": "Your saves are 1 better."},
)
def exchange(bout):
    """Each fighter has one turn, and the charger usually goes first. A last Wound may only stun."""

    def turn(side):
        first, *second = bout[side].weapons
        dice = [first] * (bout[side].A + (bout.options.charge_bonus if bout.charging(side) else 0)) + second

        def act(stunned):
            rolled = bout.parts.when_stunned(bout, dice) if stunned else dice
            said = steps.say(side, "recovers" if stunned else "attacks")
            return steps.in_order(said, steps.become(side, stunned=False), *(blow(bout, side, each) for each in rolled))

        return steps.if_standing(side, steps.acts(side).before(steps.look(side, lambda now: now.stunned).then(act)))

    def priority(side):
        return not has(bout[side].weapons, "Heavy"), bout.charging(side), bout[side].I, side == bout.active

    return steps.in_order(*map(turn, sorted(steps.SIDES, key=priority, reverse=True)))
