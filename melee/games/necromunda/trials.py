"""The plain specialist on which the scorecard tries each trait and skill."""

import dataclasses

from melee.games.necromunda import names
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.model import house_traits
from melee.model.cells import Strength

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
_ALONE = ("Paired", "Unwieldy")


def trials() -> list[tuple[str, Fighter, Fighter]]:
    """A trait goes on both blades. Where it needs one weapon alone, both fighters have one."""
    found = []
    traits = [*names.TRAITS, "Versatile", *house_traits.of_game(house_traits.traits, "necromunda")]
    for trait in traits:
        if trait not in ("Sidearm", "Scrap Shield"):  # one makes a blade a pistol, and the other is tried as wargear
            blades = 1 if trait in _ALONE else 2
            marked = (dataclasses.replace(_BLADE, traits=(trait,)),) * blades
            plain = dataclasses.replace(PLAIN, weapons=(_BLADE,) * blades)
            found.append((trait, dataclasses.replace(PLAIN, weapons=marked), plain))
    for skill in [*names.SKILLS, *house_traits.of_game(house_traits.skills, "necromunda")]:
        label = skill
        if skill in traits and skill != "Scrap Shield":  # a built-in one only grants the trait; a house one may not
            label += " (skill)" if skill in names.SKILLS else " (house skill)"
        found.append((label, dataclasses.replace(PLAIN, skills=(skill,)), PLAIN))
    return found
