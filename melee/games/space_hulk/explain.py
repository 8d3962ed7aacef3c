"""A model's dice, explained step by step."""

import dataclasses
from dataclasses import dataclass
from html import escape
from typing import Any

from melee.engine import ATTACKER, MeleeError
from melee.engine.errors import either
from melee.games import house_traits, registry
from melee.games.ruleset import Ruleset
from melee.games.setting_up import not_modelled
from melee.games.space_hulk.building import Build, Dice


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
