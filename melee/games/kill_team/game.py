"""Kill Team: its operatives, their dice and their moves."""

from __future__ import annotations

from functools import lru_cache
from typing import ClassVar, NamedTuple

from melee import steps
from melee.engine.language.turns import Shift
from melee.games.kill_team import cards
from melee.model.cells import key, number_of
from melee.steps import (
    ATTACKER,
    DEFENDER,
    Bout,
    Hand,
    Hit,
    Move,
    Side,
    Step,
    Take,
    change,
    count,
    counted,
    in_order,
    say,
    step,
)

# A Kill Team fighter, its weapon and its Wounds.


TRAITS = (
    "Accurate x",
    "Lethal x+",
    "Balanced",
    "Brutal",
    "Ceaseless",
    "Punishing",
    "Relentless",
    "Rending",
    "Severe",
    "Shock",
)
IDLE_TRAITS = ("Stun", "PSYCHIC", "Silent", "Saturate", "Seek", "Seek Light", "Piercing x", "Piercing Crits x")
"""These do nothing in a fight: they act on shooting, or on what an operative may do afterwards."""


@steps.weapon(traits=(*TRAITS, *IDLE_TRAITS))
class Weapon(steps.Weapon):
    also_headed: ClassVar = {
        "normal": ("normal damage", "normal dmg", "nd"),
        "critical": ("critical damage", "critical dmg", "crit", "crit damage", "crit dmg", "cd"),
        "DMG": ("damage", "d"),
        "traits": ("wr", "sr"),
    }
    joined_columns: ClassVar = {"DMG": ("normal", "critical")}

    A: int = steps.number(1, 10)
    WS: int = steps.roll_needed()
    normal: int = steps.number(0, 20)
    critical: int = steps.number(0, 20)

    @property
    def shoots_only(self) -> bool:
        return Fighter.is_gun(self.name) or any(key(trait).split()[0] in ("range", "ranged") for trait in self.traits)


class Condition(NamedTuple):
    wounds: int
    """How many are left."""
    full: int

    @property
    def down(self) -> bool:
        return not self.wounds

    @property
    def injured(self) -> bool:
        return 2 * self.wounds < self.full

    @property
    def injury(self) -> str:
        """The worst of it, in a word."""
        return "incapacitated" if self.down else "injured" if self.injured else "standing"

    def __str__(self) -> str:
        return self.injury if self.down else f"{self.injury}, {self.wounds} of {self.full} Wounds left"


def struck(target: Condition, damage: int) -> Condition:
    return target._replace(wounds=max(target.wounds - damage, 0))


# Rolling a weapon's dice, and keeping its successes.


Traits = tuple[str, ...]


class Kept(NamedTuple):
    criticals: int
    normals: int


def roll(side: Side, dice: int, hit: int, injured: bool, traits: Traits, friends: int = 0) -> Step[Kept]:
    """A fighter's successes, with every optional trait used in full, and so many `friends` assisting."""
    accurate = min(number_of(traits, "Accurate"), dice)
    need = min(max(hit + injured - friends, 2), 6)
    lines = [say(side, "is injured, so its Hit stat is 1 worse")] if injured else []
    if friends:
        lines.append(say(side, f"is assisted by {counted(friends, 'friend')}, so its Hit stat is {friends} better"))
    if accurate:
        lines.append(
            say(side, f"keeps {counted(accurate, 'die', 'dice')} unrolled", detail="Accurate, a normal success each")
        )
    if accurate == dice:
        return in_order(*lines, _retain(side, Kept(0, 0), accurate, 0, traits))
    rolled = _roll_and_reroll(dice - accurate, need, traits)
    return in_order(*lines, say(side, f"rolls {counted(dice - accurate, 'die', 'dice')}"), rolled).then(
        lambda kept: _retain(side, kept, accurate, dice - accurate - sum(kept), traits)
    )


def _throw(label: str, dice: int, need: int, lethal: int, by_face: bool = False) -> Step[tuple[int, ...]]:
    """Gives the criticals, the normal successes and then the fails: all together, or `by_face`."""
    fails = need - 1 if by_face else 1
    places = [2 + (face - 1) * by_face if face < need else int(face < lethal) for face in range(1, 7)]
    die = tuple(tuple(int(place == each) for each in range(2 + fails)) for place in places)
    needs = f"{need}+, Lethal {lethal}+" if lethal < 6 else f"{need}+"
    return count(f"{label} ({needs})", [die] * dice, _tell)


def _tell(counts: tuple[int, ...]) -> str:
    kinds = zip(("critical", "normal"), counts, strict=False)
    return ", ".join(f"{number} {kind}" for kind, number in kinds if number) or "no successes"


@step
def _roll_and_reroll(dice: int, need: int, traits: Traits) -> Step[Kept]:
    lethal = number_of(traits, "Lethal", 6)
    used = ["Relentless"] if "Relentless" in traits else [name for name in ("Ceaseless", "Balanced") if name in traits]

    def sort_out(counts: tuple[int, ...]) -> tuple[Kept, int]:
        criticals, normals, *fails = counts
        allowed = {"Relentless": sum(fails), "Ceaseless": max(fails), "Balanced": 1}
        again = sum(allowed[name] for name in used)
        return Kept(criticals, normals), min(again, sum(fails))

    def reroll(first: tuple[Kept, int]) -> Step[Kept] | Kept:
        kept, again = first
        if not again:
            return kept
        thrown = _throw(f"Rolled again for {' and '.join(used)}", again, need, lethal)
        return thrown.then(lambda new: Kept(kept.criticals + new[0], kept.normals + new[1]))

    return _throw("To hit", dice, need, lethal, "Ceaseless" in used).then(sort_out).then(reroll)


def _retain(side: Side, rolled: Kept, accurate: int, fails: int, traits: Traits) -> Step[Kept]:
    """A die is retained only once, so no trait here acts on what another has made."""
    criticals, normals, lines = rolled.criticals, rolled.normals + accurate, []
    if rolled.criticals:
        if "Rending" in traits and rolled.normals:
            criticals, normals = criticals + 1, normals - 1
            lines.append(say(side, "uses Rending", detail="a normal success becomes critical"))
        if "Punishing" in traits and fails:
            normals += 1
            lines.append(say(side, "uses Punishing", detail="a fail becomes a normal success"))
    elif "Severe" in traits and normals:
        criticals, normals = 1, normals - 1
        lines.append(say(side, "uses Severe", detail="a normal success becomes critical"))
    return in_order(*lines, Kept(criticals, normals))


# Spending successes: each one strikes or blocks.


CRITICAL, NORMAL = range(2)
HITS = Hit("critical", True), Hit("normal", False)
MARKS = ("Shock spent",)
"""What a hand counts aside, for a weapon with Shock."""


def marks(weapon: Weapon) -> tuple[str, ...]:
    return MARKS if "Shock" in weapon.traits else ()


def _first_critical(hand: Hand) -> Hand | None:
    return None if any(hand.aside) else Take(CRITICAL, to_aside=True)(hand)


def _later_critical(hand: Hand) -> Hand | None:
    return Take(CRITICAL)(hand) if any(hand.aside) else None


def _shocked(hand: Hand) -> Hand:
    return Take(NORMAL)(hand) or Take(CRITICAL)(hand) or hand


@lru_cache(maxsize=1024)
def moves(side: Side, weapon: Weapon, enemy_weapon: Weapon) -> tuple[Move, ...]:
    """Strikes before blocks, and criticals before normals."""

    def strike(kind: int, damage: int, mine: Shift | None = None, theirs: Shift | None = None, more: str = "") -> Move:
        text = f"strikes with a {HITS[kind].name} for {damage} damage{more}"
        return Move("strike", text, HITS[kind], None, mine or Take(kind), theirs, change(side.other, struck, damage))

    def block(spent: int, blocked: int) -> Move:
        text = f"blocks a {HITS[blocked].name} with a {HITS[spent].name}"
        return Move("block", text, HITS[spent], HITS[blocked], Take(spent), Take(blocked))

    if "Shock" in weapon.traits:
        found = [
            strike(CRITICAL, weapon.critical, _first_critical, _shocked, ", using Shock"),
            strike(CRITICAL, weapon.critical, _later_critical),
        ]
    else:
        found = [strike(CRITICAL, weapon.critical)]
    found += [strike(NORMAL, weapon.normal), block(CRITICAL, CRITICAL), block(CRITICAL, NORMAL)]
    if "Brutal" not in enemy_weapon.traits:
        found.append(block(NORMAL, NORMAL))
    return tuple(found)


# How a Kill Team fight is set up, and what it leaves out.


def _active_in_turn(first: Bout[Fighter]) -> tuple[Side, ...]:
    return (first.asked_as(ATTACKER),) if first.options.attacker_again else (DEFENDER, ATTACKER)


@steps.game(
    "kill-team",
    title="Kill Team (2024)",
    charge_bonus=steps.charge_bonus(0, "extra dice for the attacker in the first exchange"),
    options={
        "attacker_again": steps.option(
            [False, True], "the attacker is active in every exchange, as when it fights twice", search=()
        )
    },
    actives=_active_in_turn,
    approach=steps.Approach(
        {"usual": lambda fighter: fighter.needed("M", "A charge from a distance") + 2},
        titles={"usual": "M + 2"},
        rulings=("A charge must cover the whole gap. Control range, and the Move that injury costs, are left out.",),
    ),
    importer="datacards",
    plain="Kommando Boy",
    charted={"A": range(1, 7), "WS": range(6, 1, -1)},
    start=lambda fighter: Condition(fighter.W, fighter.W),
    damage=lambda bout, side, points: change(side, struck, points),
    built_in=TRAITS,
    idle=IDLE_TRAITS,
    standing=(lambda fighter: {"wounds": range(1, fighter.W + 1)}),
    lanes=("A", "WS", "charge_bonus"),
    fixed=("W",),
    card=cards.wounds,
    rulings=(
        "The rules and profiles come from fan copies of the core rules and their commentary, not the printed book.",
        "An exchange is one Fight action. The attacker is active in the first, and then the active fighter alternates.",
        "In a brawl, Hit is 1 better for each friend that is engaged with the enemy, and 2+ at best. This is from "
        "memory.",
        "Left out: ploys, equipment, and the abilities of teams and operatives.",
    ),
)
class Fighter(steps.Fighter):
    also_headed: ClassVar = {"name": ("operative", "model"), "M": ("move",)}
    idle_headers = ("apl", "save", "sv", "keywords")

    M: int | None = steps.number(0, 30, None)
    W: int = steps.health(1, 30)
    weapons: tuple[Weapon, ...] = steps.carries(Weapon, 1, 1)

    def inferred_role(self) -> str:
        """A specialist rolls 5 dice or more, or has critical damage 6 or more. Of the rest, a novice rolls up to 3."""
        weapon = self.weapon
        return "specialist" if weapon.A >= 5 or weapon.critical >= 6 else "novice" if weapon.A <= 3 else "regular"

    @classmethod
    def is_gun(cls, name: str) -> bool:
        """Rosters mark a ranged weapon so."""
        return name.startswith("⌖")

    @property
    def weapon(self) -> Weapon:
        return self.weapons[0]
