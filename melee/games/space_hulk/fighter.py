"""A Space Hulk model and its weapons, and how its dice come about."""

import dataclasses
from dataclasses import dataclass
from html import escape
from typing import Any, ClassVar

from melee.engine import ATTACKER, MeleeError
from melee.engine.errors import either
from melee.games.space_hulk.building import BASE, RANKS, Build, Dice
from melee.model import house_traits, profiles, registry
from melee.model.cells import Names, OneOf, Whole, key
from melee.model.profiles import Carried, column
from melee.model.ruleset import Ruleset
from melee.model.setting_up import not_modelled

# A model's dice, explained step by step.


@dataclass(frozen=True, repr=False)
class Explanation:
    """It prints, and draws itself in Jupyter, as a table."""

    heading: str
    steps: Build
    special_rules: tuple[str, ...]
    """The traits and psi that count under this ruleset."""
    notes: tuple[str, ...]
    """What else the model has, and whether it counts."""

    @property
    def dice(self) -> Dice:
        return self.steps[-1].dice

    def __repr__(self) -> str:
        width = max(len(stage.name) for stage in self.steps)
        rows = [f"  {stage.name:<{width}}  {stage.dice!s:<6}  {stage.why}" for stage in self.steps]
        return "\n".join([self.heading, *rows, *self.notes])

    def _repr_html_(self) -> str:
        cell = '<td style="text-align:left">{}</td>'
        rows = "".join(
            f"<tr>{''.join(cell.format(escape(str(text))) for text in (stage.name, stage.dice, stage.why))}</tr>"
            for stage in self.steps
        )
        notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in self.notes)
        heading = f"<p><strong>{escape(self.heading)}</strong></p>"
        return f'<div class="result tex2jax_ignore mathjax_ignore">{heading}<table>{rows}</table>{notes}</div>'


def explain(fighter: Any, ruleset: str | Ruleset) -> Explanation:
    rules = registry.ruleset(ruleset)
    if "build" not in dict(rules.parts):
        known = (each.name for each in registry.rulesets_of(fighter.game) if "build" in dict(each.parts))
        raise MeleeError(f"{rules.name} does not build Space Hulk dice. Type {either(known)}.")
    bout = house_traits.applied(dataclasses.replace(rules.bout(fighter, fighter), charge=False))
    steps = bout.parts.build(bout, bout[ATTACKER])
    used = [name for name in bout.parts.special_rules(bout, bout[ATTACKER]) if name != "Guard"]
    unknown = [name for name in not_modelled(rules, fighter) if name not in rules.game.built_in]
    # The first edition's optional Parry can come from Block.
    house = [name for name in fighter.traits if house_traits.gives_a_meaning(rules, fighter, name)]
    spoken_for = {*used, *house, *unknown, "Front", *(["Block"] if "Parry" in used else [])}
    has = (*fighter.traits, "psi") if fighter.psi else fighter.traits
    idle = [name for name in has if name not in spoken_for]
    lists = {"It also has": used, "These rules have no use for": idle, "Not modelled": unknown}
    notes = [f"{label}: {', '.join(names)}." for label, names in lists.items() if names]
    if "Front" in fighter.traits:
        notes.append(f"Attacked from the side or rear, it has {Dice(fighter.dice, fighter.rank)}.")
    return Explanation(f"{fighter.name} fights with {steps[-1].dice}: {rules.label}", steps, tuple(used), tuple(notes))


# A Space Hulk model and its weapons.


TRAITS = ("Parry", "Block", "Mighty Blow", "Front")
_BONUS = Whole(-5, 12, none=0, signed=True)


@dataclass(frozen=True)
class Rank(Whole):
    """Seniority, as a number or by its name."""

    def read(self, value: object) -> int:
        return RANKS.index(key(value)) if key(value) in RANKS else super().read(value)

    @property
    def hint(self) -> str:
        return f"{super().hint} ({', '.join(f'{name} is {rank}' for rank, name in enumerate(RANKS))})"


@dataclass(frozen=True, kw_only=True)
class Weapon(profiles.Weapon):
    spelt_out: ClassVar = {"bonus_1e": "first edition", "bonus_3e": "third edition", "bonus_xt": "XT"}

    count: int = column(Whole(0, 6))
    """How many weapons the row is: a pair of claws 2, a shield 0."""
    dice: int = column(Whole(0, 6, none=0))
    """Extra dice in the first and third editions. XT gets its extra dice from the ladder."""
    bonus_1e: int = column(_BONUS)
    bonus_3e: int = column(_BONUS)
    bonus_xt: int = column(_BONUS)
    traits: tuple[str, ...] = column(Names(TRAITS), ())


@dataclass(frozen=True, kw_only=True)
class Fighter(profiles.Fighter):
    game = "space-hulk"
    weapon_type = Weapon

    dice: int = column(Whole(1, 12))
    rank: int = column(Rank(0, 10))
    style: str = column(OneOf(("trained", "ferocious")))
    psi: int = column(Whole(0, 50, none=0), 0)
    weapons: tuple[Weapon, ...] = column(Carried(0, 6), (), required=True)
    skills: tuple[str, ...] = column(Names(()), ())

    def inferred_role(self) -> str:
        """Add up rank, the weapons' XT bonuses, and 2 for each die after the first. A specialist has 4 or more, or has
        psi. Of the rest, a novice is a trooper with 1 or less."""
        points = self.rank + sum(weapon.bonus_xt for weapon in self.weapons) + 2 * (self.dice - 1)
        return "specialist" if points >= 4 or self.psi else "novice" if points <= 1 and not self.rank else "regular"

    @property
    def traits(self) -> tuple[str, ...]:
        """The traits of all its weapons, each once."""
        return tuple(dict.fromkeys(trait for weapon in self.weapons for trait in weapon.traits))

    def explain(self, ruleset: str | Ruleset = "space-hulk-xt") -> Explanation:
        """How this model's dice are built, step by step."""
        return explain(self, ruleset)


def model_with(dice: Dice) -> Fighter:
    """A model that rolls just these dice in every ruleset."""
    bonus = dice.bonus - BASE
    weapon = Weapon(name="Plain weapon", count=1, dice=0, bonus_1e=bonus, bonus_3e=bonus, bonus_xt=bonus)
    return Fighter(name=str(dice), role="regular", dice=dice.number, rank=0, style="trained", weapons=(weapon,))
