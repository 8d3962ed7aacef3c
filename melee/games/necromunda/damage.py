"""One hit: the wound roll, Dodge, the save, damage and the Injury dice."""

from collections.abc import Callable
from typing import NamedTuple

from melee.engine import MeleeError, Step, count, die, passes, say, step
from melee.engine.errors import either, unknown
from melee.engine.language.slips import kept
from melee.model.wording import counted

STANDING, SERIOUS, OUT = range(3)


class Condition(NamedTuple):
    wounds: int
    flesh_wounds: int = 0
    status: int = STANDING
    overlay: int = 0
    """What an Ablative Overlay adds to the next armour save."""

    @property
    def down(self) -> bool:
        return self.status != STANDING

    @property
    def injury(self) -> str:
        """The worst of it, in a word or two."""
        return ("Flesh Wound" if self.flesh_wounds else "standing", "Seriously Injured", "Out of Action")[self.status]

    def __str__(self) -> str:
        parts = [self.injury] if self.down else ["standing", f"{counted(self.wounds, 'Wound')} left"]
        if self.flesh_wounds:
            parts.append(counted(self.flesh_wounds, "Flesh Wound"))
        if self.overlay and not self.down:
            parts.append(f"overlay +{self.overlay}")
        return ", ".join(parts)


OUT_OF_ACTION = Condition(0, 0, OUT)


class Blow(NamedTuple):
    """One hit, with all that its weapon, its fighter and its hit roll give it."""

    S: int
    AP: int
    D: int
    auto_wound: bool = False
    ignores_armour: bool = False
    phase: bool = False
    toxin: bool = False
    poison_blood: bool = False
    rending: bool = False
    shred: bool = False
    sever: bool = False
    pulverise: bool = False
    web: bool = False

    def replace(self, **changes: int) -> "Blow":
        for name in changes.keys() - set(self._fields):
            raise MeleeError(unknown("part of a blow", name, self._fields))
        blow = self._replace(**changes)  # type: ignore[arg-type]
        if not all(isinstance(value, int) for value in blow) or not 0 <= blow.D <= 20:
            raise MeleeError(f"A blow can't have {changes}. Use whole numbers, with D from 0 to 20.")
        return kept(blow, copy_of=self)

    @property
    def profile(self) -> str:
        """Its numbers, for the story."""
        parts = ["Toxin" if self.toxin else f"S {self.S}"]
        if self.AP:
            parts.append(f"AP {self.AP:+}".replace("-", "−"))
        if self.web:
            parts.append("Web")
        elif not self.toxin:
            parts.append(f"D {self.D}")
        return ", ".join(parts)


class Body(NamedTuple):
    """All about a target that matters to one hit."""

    T: int
    save: int
    """With any shield."""
    armourweave: bool
    field: bool
    dodge: bool
    iron_jaw: bool
    iron_man: bool
    true_grit: bool
    bio_booster: bool
    wound_table: Callable[[int, int], int]
    injury_dice: tuple[str, ...]
    overlaid: bool = False
    """Whether the save holds an overlay. Damage then comes with whether a layer was used."""


def to_wound(strength: int, toughness: int) -> int:
    """The usual part `wound_table`: the roll that a hit needs. 7 or more would be no chance."""
    if strength >= toughness:
        return 2 if strength >= 2 * toughness else 3 if strength > toughness else 4
    return 6 if 2 * strength <= toughness else 5


def _toughness(target: Condition, body: Body) -> int:
    return body.T if body.iron_man else body.T - target.flesh_wounds


def hit(target: Condition, blow: Blow, body: Body) -> Step[Condition] | Condition:
    """Gives the target's condition afterwards."""
    if target.status == OUT:
        return target
    if not target.overlay:
        return _wounding(blow, body, _toughness(target, body)).then(lambda damage: suffer(target, damage, blow, body))

    def worn_down(found: tuple[int | None, bool] | None) -> Step[Condition] | Condition:
        damage, used = found or (None, False)
        return suffer(target._replace(overlay=target.overlay - used), damage, blow, body)

    layered = body._replace(save=body.save - target.overlay, overlaid=True)
    return _wounding(blow, layered, _toughness(target, body)).then(worn_down)


def burst(target: Condition, first: Blow, more: Blow, body: Body) -> Step[Condition] | Condition:
    """Rapid Fire (1): one hit becomes one, two or three."""

    def hits(number: int) -> Step[Condition]:
        so_far = say(None, "", target).then(lambda now: hit(now, first, body))
        for _ in range(number - 1):
            so_far = so_far.then(lambda now: hit(now, more, body))
        return so_far

    if target.status == OUT:
        return target
    label = "Firepower die (as a D6: 4–5 is 2 hits, and 6 is 3)"
    return die(label, (1, 1, 1, 2, 2, 3), lambda number: counted(number, "hit")).then(hits)


_FAILS, _WOUNDS = "no wound", "wounds"


@step
def _wounding(blow: Blow, body: Body, toughness: int) -> Step[int | None] | int | None:
    """Gives the damage that gets through, or None."""
    harm, armour = blow._replace(S=0), body._replace(T=0)  # so that more fights share the save
    if blow.auto_wound:
        return say(None, "Wounds with no roll").before(_defend(harm, armour, False))
    if blow.toxin:
        wounded = _toxin(min(toughness, 6), blow.poison_blood)
    else:
        iron_jaw = body.iron_jaw and blow.AP == 0
        wounded = _wound_roll(body.wound_table, blow.S, toughness, iron_jaw, blow.rending, blow.shred)
    return wounded.then(lambda result: None if result == _FAILS else _defend(harm, armour, result != _WOUNDS))


@step
def _wound_roll(
    table: Callable[[int, int], int], strength: int, toughness: int, iron_jaw: bool, rending: bool, shred: bool
) -> Step[str]:
    need = table(strength, toughness + 2 if iron_jaw else toughness)
    if not isinstance(need, int) or isinstance(need, bool):
        raise MeleeError(f"The part wound_table gave {need!r}. Return the roll needed, such as 4 for 4+.")
    six = _WOUNDS
    if rending:
        six += ", and Rending adds 1 Damage"
    if shred:
        six += ", and Shred doubles the AP"
    label = f"To wound against Iron Jaw ({need}+)" if iron_jaw else f"To wound ({need}+)"
    return die(label, [_FAILS if face < need else six if face == 6 else _WOUNDS for face in range(1, 7)])


def _toxin(need: int, poison_blood: bool) -> Step[str]:
    results = [_WOUNDS if face >= need else _FAILS for face in range(1, 7)]
    if not poison_blood or need == 1:
        return die(f"Toxin ({need}+)", results)
    first = die(f"Toxin ({need}+)", ["Poison Blood rolls it again", *results[1:]])
    return first.then(lambda result: result if result in results else _toxin(need, False))


@step
def _defend(blow: Blow, body: Body, six_to_wound: bool) -> Step[int | None]:
    need = body.save - blow.AP * (2 if blow.shred and six_to_wound else 1)
    if blow.ignores_armour:
        need = 7
    elif body.armourweave:
        need = min(need, 6)
    field = body.field and need > 5
    if blow.phase or blow.web:
        need = 7
    elif field:
        need = 5
    damage = blow.D + 1 if blow.rending and six_to_wound else blow.D
    if need <= 6:
        save = passes("Field save" if field else "Save", max(need, 2), yes="saved", no="not saved")
        through = save.then(lambda saved: None if saved else damage)
    else:
        through = say(None, "No save", damage, _why_no_save(blow, body))
    if body.overlaid:
        used = not (field or blow.phase or blow.web or blow.ignores_armour)
        through = through.then(lambda damage: (damage, used))
    if body.dodge:
        return passes("Dodge", 6, yes="dodged", no="not dodged").then(lambda dodged: None if dodged else through)
    return through


def _why_no_save(blow: Blow, body: Body) -> str:
    if blow.phase or blow.web:
        return f"{'Phase' if blow.phase else 'Web'} allows none"
    return "no armour" if body.save > 6 else "the hit ignores armour" if blow.ignores_armour else "the AP cancels it"


def suffer(target: Condition, damage: int | None, blow: Blow, body: Body) -> Step[Condition] | Condition:
    if damage is None:
        return target
    if blow.web:
        return target._replace(status=SERIOUS)
    dice = 1 if blow.toxin else damage - max(target.wounds - 1, 0)
    if not blow.toxin:
        target = target._replace(wounds=max(target.wounds - damage, 0))
    if dice <= 0:
        return target
    if blow.sever:
        return say(None, "Sever", OUT_OF_ACTION, "Out of Action, with no Injury dice")
    gritty = body.true_grit or (body.bio_booster and not target.down and not target.flesh_wounds)
    pulverise_on = min(_toughness(target, body), 6) if blow.pulverise else 0
    return _injure(target, dice, gritty, pulverise_on, body.T, body.injury_dice)


INJURY_DICE = ("flesh", "flesh", "serious", "serious", "serious", "out")
"""The usual part `injury_dice`: what each face shows. Another may also have "none"."""
_COUNTED = {"flesh": (1, 0, 0), "serious": (0, 1, 0), "out": (0, 0, 1), "none": (0, 0, 0)}


def _milder(both: tuple[int, ...]) -> tuple[int, ...]:
    """One of two Injury dice."""
    if sum(both) < 2:
        return _COUNTED["none"]
    return _COUNTED["flesh" if both[0] else "serious" if both[1] else "out"]


def _tell_injuries(rolled: tuple[int, ...]) -> str:
    kinds = zip(("Flesh Wound", "Serious Injury", "Out of Action"), rolled, strict=True)
    return ", ".join(name if number == 1 else f"{number} × {name}" for name, number in kinds if number) or "no injury"


@step
def _injure(
    target: Condition, dice: int, gritty: bool, pulverise_on: int, toughness: int, faces: tuple[str, ...]
) -> Step[Condition]:
    if not (isinstance(faces, tuple) and faces and set(faces) <= set(_COUNTED)):
        raise MeleeError(f"The part injury_dice lists a word for each face, each one {either(_COUNTED)}.")
    one_die = tuple(_COUNTED[face] for face in faces)

    def apply(flesh: int, serious: int, out: int) -> Step[Condition] | Condition:
        if out:
            return OUT_OF_ACTION
        repeated = serious if target.down else max(serious - 1, 0)
        flesh += target.flesh_wounds + repeated
        after: Step[Condition] | Condition = target._replace(
            flesh_wounds=flesh, status=SERIOUS if serious else target.status
        )
        if flesh >= toughness:
            after = say(None, "Flesh Wounds have used up its Toughness", OUT_OF_ACTION)
        return say(None, "A further Serious Injury is a Flesh Wound").before(after) if repeated else after

    def pulverise(kept: tuple[int, ...]) -> Step[Condition] | Condition:
        flesh, serious, out = kept
        if not (pulverise_on and flesh):
            return apply(flesh, serious, out)
        roll = passes("Pulverise", pulverise_on, yes="a Flesh Wound becomes a Serious Injury", no="no effect")
        return roll.then(lambda worse: apply(flesh - worse, serious + worse, out))

    if gritty and dice == 1:
        rolled = count("Injury dice, keeping the milder", [one_die] * 2, _tell_injuries)
        return rolled.then(_milder).then(pulverise)
    number = dice - 1 if gritty else dice
    label = "Injury die" if number == 1 else "Injury dice"
    if gritty:
        label += ", one fewer than the Damage gives"
    return count(label, [one_die] * number, _tell_injuries).then(pulverise)
