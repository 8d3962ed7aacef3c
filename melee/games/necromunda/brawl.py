"""How the lone fighter of a brawl deals out its dice."""

from melee.engine import ATTACKER, MeleeError, Step, limits, say
from melee.engine.errors import TooBig
from melee.engine.exact.matrices import Conditions
from melee.engine.exact.solver import transitions
from melee.games.necromunda import attacks, chems
from melee.games.necromunda.attacks import Aftermath
from melee.games.necromunda.crowd import Asked, Dealt, Share
from melee.games.necromunda.fighter import Fighter
from melee.games.necromunda.turn_taking import active_first
from melee.model import house_traits, setting_up
from melee.model.options import plays
from melee.model.ruleset import Bout
from melee.model.unlocks import Activation, Clash, Crowd, Parts

RULINGS = (
    "One of the mob has +1 to hit for each friend that is engaged. The lone fighter has −1 for each further enemy, "
    "unless it has Combat Master. In an opposed roll an assist is +1 to the score, and interference does nothing.",
    "The lone fighter deals out its dice before any is rolled. Under the 2023 rules it lands them all before anyone "
    "reacts. The proposals say nothing of several fighters, so there it fights one exchange with each enemy in turn, "
    "and an enemy that is dealt no dice attacks it by the 2023 rules.",
    "Everyone has their parries and Step Aside afresh against each enemy.",
    "Sweeping blows are Willem's proposal. We read it as an Unwieldy weapon's whole pool against each enemy.",
)
_NOT_MODELLED = ("Rain of Blows", "Master-crafted")


def one_by_one(turn: Activation) -> Parts:
    """One exchange with each enemy in turn. An enemy that is dealt no dice attacks by the 2023 rules."""
    dose = (yield turn.part(turn.engaged[0], chems.roll)) if _takes_chems(turn) else None
    shares = _shares(turn, dose)
    for enemy in turn.engaged:
        if enemy in shares:
            yield turn.exchange(enemy, Dealt(shares[enemy], dose))
        else:
            yield turn.part(enemy, _react, Aftermath())


def all_at_once(turn: Activation) -> Parts:
    """The 2023 way to fight several, for a ruleset's `crowd`: every share lands before anyone reacts.

    With another part `order`, or one enemy, it is one exchange with each in turn.
    """
    if len(turn.engaged) == 1 or dict(turn.rules.parts).get("order", active_first) is not active_first:
        yield from one_by_one(turn)
        return
    dose = (yield turn.part(turn.engaged[0], chems.roll)) if _takes_chems(turn) else None
    others, aftermaths = len(turn.engaged) - 1, {}
    for enemy, share in _shares(turn, dose).items():
        aftermaths[enemy] = yield turn.part(enemy, _strike, dealt=Dealt(share, dose), others=others)
    for enemy in turn.engaged:
        yield turn.part(enemy, _react, aftermaths.get(enemy, Aftermath()))


def _takes_chems(turn: Activation) -> bool:
    return chems.are_taken(house_traits.applied(turn.bout(turn.clash(turn.engaged[0]))))


def _strike(bout: Bout[Fighter]) -> Step[Aftermath]:
    struck = chems.with_any_dose(bout, lambda dosed: attacks.strike_first(dosed, bout.active))
    return say(bout.passive, "is charged" if bout.charge else "is attacked").before(struck)


def _react(bout: Bout[Fighter], aftermath: Aftermath) -> Step[None]:
    return attacks.react(bout, bout.passive, aftermath)


def _shares(turn: Activation, dose: int | None) -> dict[int, Share | None]:
    """Each enemy that the lone fighter deals any dice to, with its share, or with None for the whole pool."""
    engaged = turn.engaged
    if len(engaged) == 1 or (turn.sweeping and turn.rules.bout(turn.lone, turn.lone)[ATTACKER].wields("Unwieldy")):
        return dict.fromkeys(engaged)
    if turn.split == "focus":
        return {engaged[0]: None}
    found: dict[int, Share | None] = {}
    for place, enemy in enumerate(engaged):
        dice = _dry_run(turn, turn.clash(enemy, others=1), dose).pool
        if dice is None:
            raise MeleeError(
                f"The rule counts no pool of dice, so {turn.lone.name} has none to deal out among its enemies. "
                'Count its dice with steps.pool(bout, side), or ask for split="focus".'
            )
        if place == 0 and dice <= 1:
            return {enemy: None}
        if place < dice:
            found[enemy] = Share(place, len(engaged))
    return found


def _dry_run(turn: Activation, clash: Clash, dose: int | None) -> Asked:
    """Only the rule knows how many dice it gives. So go through it once, with a share of one die to be quick."""
    if (clash, dose) not in turn.known:
        asked = Asked()
        bout = turn.bout(clash._replace(dealt=Dealt(Share(0, limits.DICE), dose, asked)))
        listed = [Conditions.of([setting_up.start(turn.rules, each)]) for each in bout.fighters]
        try:
            transitions(setting_up.exchange(bout), listed, plays(bout.options))
        except TooBig:  # it can still be simulated, if the rule got as far as its pool
            if asked.pool is None:
                raise
        turn.known[clash, dose] = asked
    return turn.known[clash, dose]


def _left_out(turn: Activation) -> set[str]:
    found = set()
    for fighter in (turn.lone, *turn.mob):
        for name in set(_NOT_MODELLED).intersection(turn.rules.bout(fighter, fighter)[ATTACKER].names):
            if not house_traits.gives_a_meaning(turn.rules, fighter, name):
                found.add(name)
    if turn.rules.house and len(turn.mob) > 1:
        asked = _dry_run(turn, turn.clash(0, others=1), None)
        if not asked.assists and (asked.pool is None or asked.hits_without_a_roll):
            found.add("Assists and interference")
    return found


CROWD = Crowd(one_by_one, _left_out, RULINGS, ("split", "sweeping"))
