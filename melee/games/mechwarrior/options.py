"""The manoeuvres, the tactics that pick them, and the options of both rulesets."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from melee.engine import MeleeError
from melee.model.options import Option, as_options, charge_bonus, option

# The article's manoeuvres, and the tactics that pick among them.


@dataclass(frozen=True, eq=False)
class Manoeuvre:
    name: str
    cost: int = 0
    """In Fatigue."""
    dice: int = 0
    """Extra damage dice."""
    own_tn: int = 0
    """Added to the number that its user needs to hit."""
    enemy_tn: int = 0
    """Added to the number that the enemy needs."""
    defends: bool = False

    def replace(self, **changes: Any) -> "Manoeuvre":
        """A retuned copy. One that only changes numbers can be retuned: the others have rules of their own."""
        if self in (PLAIN, BLOCK, TACKLE, DISARM, GRAPPLE, EYE_GOUGE, CHOKE):
            raise MeleeError(f"{self.name} has rules of its own, so it can't be retuned. Make a new Manoeuvre.")
        return dataclasses.replace(self, **changes)


PLAIN = Manoeuvre("a plain attack")
BLOCK = Manoeuvre("Block", defends=True)
DODGE = Manoeuvre("Dodge", enemy_tn=+1, defends=True)
TACKLE = Manoeuvre("Tackle", cost=2)
WILD_SWING = Manoeuvre("Wild Swing", cost=1, dice=1)
ALL_OUT = Manoeuvre("All-out Attack", dice=2, enemy_tn=-4)
DISARM = Manoeuvre("Disarm", own_tn=+6)
GRAPPLE = Manoeuvre("Grapple")
EYE_GOUGE = Manoeuvre("Eye Gouge", own_tn=+5)
CHOKE = Manoeuvre("Choke")

DISARM_UNARMED_TN = +9
BLIND_TN = +5


class Tactic(NamedTuple):
    """A plan for a whole fight."""

    title: str
    manoeuvre: Manoeuvre
    plan: str = ""

    @property
    def grapples(self) -> bool:
        return self.manoeuvre in (CHOKE, EYE_GOUGE)


TACTICS = {
    "plain": Tactic("Plain", PLAIN, "An ordinary attack every round. Only this fires a gun."),
    "all-out": Tactic("All-out Attack", ALL_OUT, "2 more damage dice every round, but the enemy needs 4 less to hit."),
    "wild-swing": Tactic("Wild Swing", WILD_SWING, "1 more damage die for 1 Fatigue, until that would spoil its aim."),
    "tackle": Tactic(
        "Tackle", TACKLE, "A hit may floor a standing enemy. It costs 2 Fatigue, until that would spoil its aim."
    ),
    "disarm": Tactic("Disarm", DISARM, "A much harder attack on the enemy's weapon, until the enemy has none."),
    "grapple-choke": Tactic("Choke", CHOKE, "With bare hands: Grapple, then Choke for as long as the hold lasts."),
    "grapple-gouge": Tactic("Eye Gouge", EYE_GOUGE, "With bare hands: Grapple, then go for the eyes to blind."),
    "block": Tactic("Block", BLOCK, "Never attack, and take a quarter of the damage."),
    "dodge": Tactic("Dodge", DODGE, "Never attack, and the enemy needs 1 more to hit."),
}


class Outlook(NamedTuple):
    """What matters about a fighter as a round starts."""

    armed: bool
    prone: bool
    held: bool
    blind: bool
    can_pay: bool
    """Whether the cost of its tactic's manoeuvre leaves its Fatigue at most its WIL."""


def pick(tactic: Tactic, me: Outlook, enemy: Outlook, enemy_goggles: bool) -> Manoeuvre:
    wanted = tactic.manoeuvre
    if me.prone:
        return PLAIN
    if tactic.grapples and not (me.held or enemy.held):
        return GRAPPLE
    allowed = {
        TACKLE: not me.held and not enemy.prone,
        DISARM: enemy.armed,
        CHOKE: enemy.held,
        EYE_GOUGE: enemy.held and not (enemy_goggles or me.blind or enemy.blind),
    }
    return wanted if me.can_pay and allowed.get(wanted, True) else PLAIN


# The options that both rulesets accept.


CHARGE = charge_bonus(0, "added to the attacker's attack roll in the first round", adds_dice=False)

# These are our guesses at the printed game. A search for a better house rule has no business changing them.
ASSUMED = as_options(
    {
        "target_number": option(range(2, 31), "the target number of an attack", default=12, search=()),
        "test_number": option(
            range(2, 31), "the target number of a Knockout, Knockdown or RFL test", default=12, search=()
        ),
        "wound_step": option(range(1, 21), "the damage for each level of wound", default=5, search=()),
        "armour_step": option(range(0, 21), "the damage stopped by each point of AV above AP", default=3, search=()),
        "prone_bonus": option(
            range(0, 11), "taken off the target number against a prone fighter", default=2, search=()
        ),
        "critical_on": option(range(1, 21), "the highest location roll that is a critical hit", default=2, search=()),
    }
)

SECTIONS = as_options(
    {
        "manoeuvres": option([True, False], "the nine manoeuvres"),
        "fumbles": option([True, False], "the fumble tables"),
        "criticals": option([True, False], "a critical hit on no armour causes a Knockdown test"),
        "initiative": option([True, False], "close combat skill and reach decide the initiative"),
        "armoured_melee": option([True, False], "striking heavy armour with bare hands hurts"),
    }
)

DETAILS = as_options(
    {
        "skill_initiative": option([True, False], "with `initiative`, add close combat skill in place of Tactics"),
        "space": option(("open", "confined"), "with `initiative`, where the fight is", search=()),
        "attacker_tactic": option(tuple(TACTICS), "how the attacker picks its manoeuvres", search=()),
        "defender_tactic": option(tuple(TACTICS), "how the defender picks its manoeuvres", search=()),
    }
)


def with_tactics(tactics: Mapping[str, Tactic]) -> dict[str, Any]:
    """The arguments of `steps.derive` that add these tactics, or put them in the place of those of their names."""
    every = {**TACTICS, **tactics}
    choices = {
        name: option(list(every), DETAILS[name].meaning, search=()) for name in ("attacker_tactic", "defender_tactic")
    }
    return {"tactics": tuple(every.items()), "options": choices}


def idle(options: dict[str, Option]) -> dict[str, Option]:
    """Options of the article, as the base rules accept them."""
    meaning = "no effect without the optional rules"
    return {
        name: replace(each, default=False if name in SECTIONS else each.default, meaning=meaning, search=())
        for name, each in options.items()
    }
