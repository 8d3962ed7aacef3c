"""The plain specialist on which the scorecard tries each trait and skill."""

import dataclasses
from collections.abc import Sequence
from typing import TypeVar

from melee.games.necromunda import names
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.model import house_traits, profiles
from melee.model.cells import Strength

F = TypeVar("F", bound=profiles.Fighter)
_BLADE = Weapon(name="Blade", S=Strength(0, True), AP=-1, D=1)
PLAIN = Fighter(
    name="Plain specialist",
    role="specialist",
    WS=3,
    S=3,
    T=3,
    W=2,
    I=4,
    A=2,
    save=5,
    M=5,
    Wil=7,
    cost=100,
    weapons=(_BLADE,) * 2,
)


def trials() -> list[tuple[str, Fighter, Fighter]]:
    """Sidearm would make a blade a pistol, and a Scrap Shield is tried as wargear."""
    traits = [name for name in (*names.TRAITS, "Versatile") if name not in ("Sidearm", "Scrap Shield")]
    return tried_on(PLAIN, traits, names.SKILLS, alone=("Paired", "Unwieldy"))


def tried_on(plain: F, traits: Sequence[str], skills: Sequence[str], alone: Sequence[str]) -> list[tuple[str, F, F]]:
    """With any house ones. A trait goes on both blades. If it needs one weapon `alone`, both fighters have one."""
    found = []
    traits = [*traits, *house_traits.of_game(house_traits.traits, plain.game)]
    for trait in traits:
        blades = plain.weapons[: 1 if trait in alone else 2]
        marked = tuple(dataclasses.replace(blade, traits=(trait,)) for blade in blades)
        found.append((trait, dataclasses.replace(plain, weapons=marked), dataclasses.replace(plain, weapons=blades)))
    for skill in [*skills, *house_traits.of_game(house_traits.skills, plain.game)]:
        label = skill
        if skill in traits:  # a built-in one only grants the trait; a house one may not
            label += " (skill)" if skill in skills else " (house skill)"
        found.append((label, dataclasses.replace(plain, skills=(skill,)), plain))
    return found
