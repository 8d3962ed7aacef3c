"""One hit, from the roll to wound to the Injury dice."""

from collections.abc import Callable
from typing import NamedTuple

from melee.engine import Step, count, die, passes, step
from melee.model.wording import counted

STANDING, SERIOUS, OUT = range(3)
UNTAKEN, STIMMED, WORN_OFF = range(3)
NEVER = 99
"""The face that is needed for a trait that a weapon lacks."""
_FIELD_SAVE = 5


class Condition(NamedTuple):
    wounds: int
    status: int = STANDING
    concussed: int = 0
    """The Initiative that it has lost since its last activation began."""
    field_burnt_out: bool = False
    shots: int = 0
    """How many of its Single Shot weapons it has used."""
    stimm_slug: int = UNTAKEN
    runs_out: tuple[str, ...] = ()
    """What it carries of those last three. No rule reads it. Fights that start alike pool the conditions that they
    find, so without it one fighter's gear would slow the fights of all the rest."""

    @property
    def down(self) -> bool:
        return self.status != STANDING

    @property
    def has_skills(self) -> bool:
        """They go with the last Wound."""
        return self.wounds > 0

    @property
    def injury(self) -> str:
        """The worst of it, in a word or two."""
        return ("standing" if self.wounds else "Injured", "Seriously Injured", "Out of Action")[self.status]

    def __str__(self) -> str:
        if self.down:
            return self.injury
        marks = {
            f"−{self.concussed} Initiative": self.concussed,
            "field burnt out": self.field_burnt_out,
            f"{counted(self.shots, 'Single Shot')} used": self.shots,
            "on a stimm-slug" if self.stimm_slug == STIMMED else "stimm-slug used": self.stimm_slug,
        }
        health = f"{counted(self.wounds, 'Wound')} left" if self.wounds else "Injured"
        return ", ".join(["standing", health, *(mark for mark, has in marks.items() if has)])


class Blow(NamedTuple):
    """One weapon in one fighter's hand, against one target. A trait is the face that it needs, or `NEVER`."""

    S: int
    AP: int
    L: int
    damage: int
    shock: int
    toxin: int
    rending: int
    breaching: int
    shred: int
    blaze: int
    concussive: int
    most_concussed: int
    """Past this, the target's Initiative can fall no further."""
    poison_blood: bool


class Body(NamedTuple):
    """All about a target that matters to one hit."""

    T: int
    save: int
    """With Parry and armour."""
    iron_jaw: bool
    dodge: bool
    field: bool
    bio_booster: bool
    wound_table: Callable[[int, int], int]


def to_wound(strength: int, toughness: int) -> int:
    if strength >= toughness:
        return 2 if strength >= 2 * toughness else 3 if strength > toughness else 4
    return 6 if 2 * strength <= toughness else 5


class Wound(NamedTuple):
    """Whether a wound die wounds, and the traits that it has set off."""

    wounds: bool
    rending: bool
    breaching: bool
    shred: bool
    concussive: bool
    blaze: bool

    @classmethod
    def on(cls, face: int, need: int, blow: Blow) -> "Wound":
        if_it_wounds = (need, blow.rending, blow.breaching, blow.shred, blow.concussive)
        return cls._make([*(face >= max(need, trait) for trait in if_it_wounds), face >= blow.blaze])

    def __str__(self) -> str:
        traits = [name.title() for name in self._fields[1:] if getattr(self, name)]
        return ("wounds" if self.wounds else "no wound") + (f", with {' and '.join(traits)}" if traits else "")


class Harm(NamedTuple):
    """What one hit comes to, once any save is rolled."""

    lethality: int
    """0 unless it takes a Wound."""
    burns_out_field: bool
    concussive: bool
    blaze: bool


def hit(target: Condition, blow: Blow, body: Body, shocked: bool) -> Step[Condition] | Condition:
    """The target's condition after a hit. With `shocked`, the wound die counts as a 6."""
    if target.status == OUT:
        return target
    now = body if target.has_skills else body._replace(iron_jaw=False, dodge=False)
    if target.field_burnt_out:
        now = now._replace(field=False)

    def land(harm: Harm) -> Step[Condition] | Condition:
        marked = target
        if harm.burns_out_field and not target.down:
            marked = marked._replace(field_burnt_out=True)
        if harm.concussive and target.concussed < blow.most_concussed and not target.down:
            marked = marked._replace(concussed=target.concussed + 1)
        after = suffer(marked, blow.damage, harm.lethality, body.bio_booster) if harm.lethality else marked
        if not harm.blaze:
            return after
        return after.then(burn) if isinstance(after, Step) else burn(after)

    def burn(after: Condition) -> Step[Condition] | Condition:
        return hit(after, blow._replace(blaze=NEVER), body, False)

    return _harm(blow, now, shocked).then(land)


_AGAIN = "Poison Blood rolls it again"


@step
def _harm(blow: Blow, body: Body, shocked: bool) -> Step[Harm] | Harm:
    if shocked:
        return _defend(blow, body, Wound.on(6, 6, blow))
    toxin = blow.toxin != NEVER
    toughness = body.T + 2 if body.iron_jaw and blow.AP == 0 else body.T
    need = blow.toxin if toxin else body.wound_table(blow.S, toughness)
    results: list[Wound | str] = [Wound.on(face, need, blow) for face in range(1, 7)]
    label = f"{'Toxin' if toxin else 'To wound'} ({need}+)"
    roll = die(label, results)
    if toxin and blow.poison_blood:
        roll = die(label, [_AGAIN, *results[1:]]).then(lambda first: die(label, results) if first == _AGAIN else first)
    return roll.then(lambda wound: _defend(blow, body, wound))  # type: ignore[arg-type]


_BURNS_OUT, _FAILS, _SAVES = "not saved, and it burns out", "not saved", "saved"


def _defend(blow: Blow, body: Body, wound: Wound) -> Step[Harm] | Harm:
    stopped = Harm(0, False, wound.concussive, wound.blaze)
    if not (wound.wounds and blow.L):
        return stopped
    unsaved = stopped._replace(lethality=blow.L + wound.shred)
    need = NEVER if wound.breaching else max(body.save - blow.AP + wound.rending, 3)
    through: Step[Harm] | Harm = unsaved
    if body.field and need > _FIELD_SAVE:
        harms = {_BURNS_OUT: unsaved._replace(burns_out_field=True), _FAILS: unsaved, _SAVES: stopped}
        faces = [_BURNS_OUT, *(_SAVES if face >= _FIELD_SAVE else _FAILS for face in range(2, 7))]
        through = die(f"Refractor field ({_FIELD_SAVE}+)", faces).then(lambda result: harms[result])
    elif need <= 6:
        through = passes("Save", need, yes=_SAVES, no=_FAILS).then(lambda saved: stopped if saved else unsaved)
    if body.dodge:
        return passes("Dodge", 6, yes="dodged", no="not dodged").then(lambda dodged: stopped if dodged else through)
    return through


def suffer(target: Condition, damage: int, lethality: int, bio_booster: bool) -> Step[Condition] | Condition:
    """The target's condition after a wound that is not saved."""
    if target.status == OUT:
        return target
    if target.wounds > damage:
        return target._replace(wounds=target.wounds - damage)

    def injured(status: int) -> Condition:
        worst = max(status, target.status)
        return target._replace(wounds=0) if worst == STANDING else Condition(0, worst)

    return _injury(lethality - (bio_booster and target.wounds > 0)).then(injured)


_INJURY_DIE = ((1, 0, 0),) * 2 + ((0, 1, 0),) * 3 + ((0, 0, 1),)


@step
def _injury(lethality: int) -> Step[int]:
    """With no Lethality left, it is the milder of two dice."""

    def kept(rolled: tuple[int, ...]) -> int:
        shown = [status for status, dice in enumerate(rolled) if dice]
        return max(shown) if lethality else min(shown)

    label = {0: "Injury dice, keeping the milder", 1: "Injury die"}.get(lethality, "Injury dice, keeping the worst")
    names = ("Injured", "Serious Injury", "Out of Action")
    return count(label, [_INJURY_DIE] * (lethality or 2), lambda rolled: names[kept(rolled)]).then(kept)
