"""The article's manoeuvres, and the tactics that pick among them."""

import dataclasses
from dataclasses import dataclass
from typing import Any, NamedTuple

from melee.engine import MeleeError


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
