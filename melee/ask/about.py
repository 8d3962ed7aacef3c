"""What a table is about. It goes in the table's `attrs`, which pandas hands on to the tables that are made from it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from melee.ask import fights
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset

if TYPE_CHECKING:
    import pandas as pd


class About(dict[str, str]):
    """For the name of each row, its ruleset with any options, as they would be typed.

    pandas copies `attrs` at every step, and saves them with a table. So this is shared, and is saved as plain text.
    """

    def __init__(
        self, rulesets: Mapping[str, Ruleset], fighters: Iterable[Fighter], left_out: Mapping[str, Iterable[str]]
    ) -> None:
        super().__init__({name: rules.label for name, rules in rulesets.items()})
        self.rulesets, self.fighters = dict(rulesets), tuple(dict.fromkeys(fighters))
        self.left_out = {name: sorted(set(left_out.get(name, ()))) for name in rulesets}
        """What is not modelled under each ruleset."""

    def __deepcopy__(self, _: object) -> "About":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def attrs(self, caveats: Iterable[str] = (), rulings: Iterable[str] = ()) -> dict[Any, Any]:
        """Those of a table that is about this, with any caveats and rulings beyond the rulesets' own."""
        said = [*caveats] or [rules.caveat for rules in self.rulesets.values()]
        return {
            "rulesets": self,
            "not_modelled": sorted({name for names in self.left_out.values() for name in names}),
            "caveats": list(dict.fromkeys(filter(None, said))),
            "rulings": list(rulings),
        }


def carrying(
    table: "pd.DataFrame", rulesets: Sequence[Ruleset], fighters: Iterable[Fighter], caveats: Iterable[str] = ()
) -> "pd.DataFrame":
    """A table that is read from duels between these fighters, now saying so."""
    named, everyone = fights.by_row_name(rulesets), list(dict.fromkeys(fighters))
    left_out = {name: fights.not_modelled(rules, *everyone) for name, rules in named.items()}
    table.attrs = About(named, everyone, left_out).attrs(caveats)
    return table
