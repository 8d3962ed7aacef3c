"""`necromunda-1995`: both fighters roll for a score, and the winner lands the difference as hits."""

from melee import steps
from melee.games.necromunda_1995 import Fighter, Terms, cards, hit_of, land, opposed_roll
from melee.steps import ATTACKER, DEFENDER, SIDES, Bout, Side, Step


@steps.ruleset(
    "necromunda-1995",
    game="necromunda-1995",
    title="1995 rules",
    author="Games Workshop",
    source="the Underhive reprint and fan references to the 1995 rulebook",
    evidence="reconstructed",
    colour="#882255",
    learn=(),
    card=cards.edition_1995,
    card_traits=cards.edition_1995_traits,
    options={
        "parry": steps.option(
            ["losing", "high"],
            "when both parry: whenever they would take a hit as the dice stand, or whenever the die shows 4 or more",
            search=(),
        ),
    },
    rulings=(
        "A fighter facing a Flail weapon has no parries at all. What the two sides have left cancels one for one.",
        "Parries are used one at a time, each after seeing the last, by the fixed policy of the option `parry`.",
        "If both fighters have a Massive weapon, Initiative decides a tie.",
        "With two weapons, the first listed lands the first hit. Step Aside is rolled for every hit.",
        "Iron Jaw never lowers Strength below 1, and a save modifier by Strength uses the lowered Strength.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """Both roll and add their Weapon Skill to their highest die. The winner lands the difference as hits."""
    a, b = bout.fighters
    numbers = dice(bout, ATTACKER), dice(bout, DEFENDER)
    terms = Terms(
        lead=0,
        tie=(in_a_tie(a) > in_a_tie(b)) - (in_a_tie(a) < in_a_tie(b)),
        parries=(parries(bout, ATTACKER), parries(bout, DEFENDER)),
        fumble=(2 if a.wields("Flail") else 1, 2 if b.wields("Flail") else 1),
        parry_high=bout.options.parry == "high",
        parry_is_a_choice=True,
    )
    on = [tuple(hit_of(bout, side.other, weapon) for weapon in bout[side.other].in_hand) for side in SIDES]

    def land_hits(won: int) -> Step[None]:
        loser = DEFENDER if won > 0 else ATTACKER
        return land(loser, on[loser], abs(won))

    def roll(adds: tuple[int, ...]) -> Step[int]:
        return opposed_roll(numbers, terms._replace(lead=adds[0] - adds[1], defender_adds=adds[1]))

    return steps.together(added(bout, ATTACKER), added(bout, DEFENDER)).then(roll).then(land_hits)


def berserk(bout: Bout[Fighter], side: Side) -> bool:
    return bout.charging(side) and "Berserk Charge" in bout[side].skills


def dice(bout: Bout[Fighter], side: Side) -> int:
    return bout[side].A * (2 if berserk(bout, side) else 1) + (len(bout[side].weapons) == 2)


def added(bout: Bout[Fighter], side: Side) -> Step[int]:
    """What a fighter adds to its dice: its current WS, and its modifiers."""
    fighter, charging = bout[side], bout.charging(side)
    modifiers = {
        "charging": bout.options.charge_bonus if charging else 0,
        "Body Slam": int(charging and "Body Slam" in fighter.skills),
        "Encumbered": -("Encumbered" in fighter.skills),
    }
    reasons = "".join(f", {name} {amount:+}" for name, amount in modifiers.items() if amount)

    def add_up(ws: int) -> Step[int]:
        whole = ws + sum(modifiers.values())
        return steps.say(side, f"adds {whole} to its score", whole, detail=f"WS {ws}{reasons}")

    return steps.look(side, lambda now: max(fighter.WS - now.flesh_wounds, 0)).then(add_up)


def in_a_tie(fighter: Fighter) -> tuple[bool, int]:
    """The higher of these lands one hit on equal scores."""
    return not fighter.wields("Massive"), fighter.initiative


def parries(bout: Bout[Fighter], side: Side) -> int:
    if bout[side.other].wields("Flail") or berserk(bout, side):
        return 0
    return bout[side].wields("Parry") + ("Parry" in bout[side].skills)
