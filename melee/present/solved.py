"""What was solved, and so what must be said beside a result."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import pandas as pd

from melee.ask import fights
from melee.ask.about import About
from melee.ask.odds import Odds, Result
from melee.engine import MeleeError
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.present import parameters, words
from melee.rosters.roster import Roster

ESTIMATED = "Some figures are estimates from simulated fights, as those fights are too big to solve exactly."


def titles(rulesets: Sequence[Ruleset] | pd.DataFrame) -> dict[str, str]:
    """Each ruleset's title with its changed options, by the name that its rows have. A table gives its own."""
    named = Solved(rulesets).by_name if isinstance(rulesets, pd.DataFrame) else fights.by_row_name(rulesets)
    return {name: _title(rules, named.values()) for name, rules in named.items()}


def joined(tables: Iterable[pd.DataFrame | pd.Series]) -> pd.DataFrame:
    """Some `tables` of odds, one under another. Unlike `pd.concat`, it keeps what each of them is about."""
    frames = [each.reset_index() if isinstance(each, pd.Series) else each for each in tables]
    solved = Solved(frames)
    rulesets = list(dict.fromkeys(rules for each in frames for rules in Solved(each).by_name.values()))
    names = dict(zip(rulesets, fights.row_names(rulesets), strict=True))
    renamed, left_out = [], defaultdict[str, list[str]](list)
    for table in frames:
        new = {old: names[rules] for old, rules in Solved(table).by_name.items()}
        rows = table["ruleset"].replace(new) if "ruleset" in table else words.listing(dict.fromkeys(new.values()))
        renamed.append(table.assign(ruleset=rows))
        for old, missing in _carried(table).left_out.items():
            left_out[new.get(old, old)] += missing
    about = About(fights.by_row_name(rulesets), chain(*(_carried(each).fighters for each in frames)), left_out)
    found = pd.concat(renamed, ignore_index=True)
    found.attrs = about.attrs(solved.caveats(), solved.rulings()) | {"percentages": sorted(solved.shares())}
    return found


def _title(rules: Ruleset, among: Iterable[Ruleset]) -> str:
    """Rules of one title are told apart by their names, by their options, and failing that by a number."""
    namesakes = dict.fromkeys(other for other in [*among, rules] if other.title == rules.title)
    shared = any(other.name != rules.name for other in namesakes)
    details = ", ".join(filter(None, [rules.name if shared else "", rules.settings]))
    title = f"{rules.title} ({details})" if details else rules.title
    earlier = [other for other in namesakes if other.label == rules.label].index(rules)
    return f"{title} {earlier + 1}" if earlier else title


def _row_names(table: pd.DataFrame) -> list[Any]:
    """Of the rulesets that a table still has rows or columns for."""
    for axis in (table.columns, table.index):
        if "ruleset" in axis.names:
            return list(axis.unique("ruleset"))
    return list(table["ruleset"].unique() if "ruleset" in table else table.attrs.get("rulesets", ()))


def _carried(table: pd.DataFrame) -> About:
    carried = table.attrs.get("rulesets")
    return carried if isinstance(carried, About) else About({}, (), {})


class Solved:
    """Gathered from any mix of rulesets, fighters, rosters, results, DataFrames and lists of them."""

    def __init__(self, *things: Any) -> None:
        self.rulesets: list[Ruleset] = []
        self.fighters: list[Fighter] = []
        self.roster_notes: list[str] = []
        self.estimated = False
        self._tables: list[pd.DataFrame] = []
        self._results: list[Result] = []
        self._add(things)
        self.rulesets = list(dict.fromkeys(self.rulesets))
        self.by_name = {rules.label: rules for rules in self.rulesets}
        """The rulesets, by the names that a table's rows may give them."""
        self.by_name |= fights.by_row_name(self.rulesets)
        for table in self._tables:
            self._find_rulesets(table)

    def _add(self, thing: Any) -> None:
        if isinstance(thing, pd.Series) and thing.attrs:
            self._add(thing.to_frame())
        elif isinstance(thing, pd.DataFrame):
            self._tables.append(thing)
            self.estimated |= "exact" in thing and bool(thing["exact"].eq(False).any())
        elif isinstance(thing, Fighter):
            self.fighters.append(thing)
        elif isinstance(thing, Ruleset | str):
            self.rulesets.append(parameters.ruleset(thing))
        elif isinstance(thing, Result):
            self.rulesets.append(thing.ruleset)
            self._results.append(thing)
            self.estimated |= isinstance(thing, Odds) and not thing.exact
        elif isinstance(thing, Iterable):
            if isinstance(thing, Roster):
                self.roster_notes += [note for note in thing.notes if note not in self.roster_notes]
            for each in thing.values() if isinstance(thing, Mapping) else thing:
                self._add(each)
        elif thing is not None:
            raise MeleeError(f"{thing!r} was not solved. Give rulesets, fighters, rosters, results or DataFrames.")

    def _find_rulesets(self, table: pd.DataFrame) -> None:
        carried = table.attrs.get("rulesets", {})
        known = carried.rulesets if isinstance(carried, About) else carried
        for name in _row_names(table):
            if isinstance(name, str) and name not in self.by_name:
                with contextlib.suppress(MeleeError):  # a name that is no ruleset's is shown as it is
                    found = known.get(name, name)
                    self.by_name[name] = found if isinstance(found, Ruleset) else parameters.ruleset(found)
        self.rulesets = list(dict.fromkeys([*self.rulesets, *self.by_name.values()]))

    def title(self, name: Any) -> str:
        """A ruleset's title for its name. Any other value stays as it is."""
        known = isinstance(name, str) and name in self.by_name
        return _title(self.by_name[name], self.rulesets) if known else str(name)

    def _having(self, stat: str) -> Fighter | None:
        """A fighter of the game whose stat this is."""
        for fighter in chain(self.fighters, *(_carried(table).fighters for table in self._tables)):
            with contextlib.suppress(MeleeError):
                fighter.locate(stat)
                return fighter
        return None

    def label(self, column: Any, start: bool = True) -> str:
        """A column's name for a reader, with a stat such as `both.A` called what the game calls it."""
        who, _, stat = str(column).partition(".")
        if stat and (fighter := self._having(stat)):
            column = f"{who}.{words.stat_name(fighter, stat)}"
        return words.label(column, start)

    def value(self, column: Any, value: Any) -> str:
        """A value in a column, as a player would write it: `3+` for 3 in `both.WS`."""
        stat = str(column).partition(".")[2]
        if pd.api.types.is_bool(value):
            return "yes" if value else "no"
        if stat and pd.api.types.is_integer(value) and (fighter := self._having(stat)):
            with contextlib.suppress(MeleeError):
                return words.stat_value(fighter, stat, int(value))
        if stat and value in ("", "-"):
            return "none"
        return self.title(value)

    def left_out(self) -> dict[str, list[str]]:
        """Each trait or skill that is not modelled, with the titles of the rulesets that leave it out."""
        found: dict[str, list[str]] = {}
        for rules in self.rulesets:
            for name in fights.not_modelled(rules, *(each for each in self.fighters if each.game == rules.game.name)):
                found.setdefault(name, []).append(rules.title)
        for result in self._results:
            for name in result.not_modelled:
                found.setdefault(name, []).append(result.ruleset.title)
        for table in self._tables:
            if "not_modelled" in table and "ruleset" in table:
                for row, names in zip(table["ruleset"], table["not_modelled"].fillna(""), strict=True):
                    for name in filter(None, str(names).split(", ")):
                        found.setdefault(name, []).append(self.by_name[row].title if row in self.by_name else row)
            carried, here = _carried(table).left_out, _row_names(table)
            for row in (row for row in here if row in carried):
                for name in carried[row]:
                    found.setdefault(name, []).append(self.by_name[row].title)
            if not carried.keys() & set(here):  # nothing says under which
                for name in table.attrs.get("not_modelled", ()):
                    found.setdefault(name, [rules.title for rules in self.rulesets])
        return {name: list(dict.fromkeys(found[name])) for name in sorted(found)}

    def always(self, under: Sequence[str]) -> bool:
        """Whether some titles are those of all the rulesets."""
        return {rules.title for rules in self.rulesets} <= set(under)

    def caveats(self) -> list[str]:
        found = [rules.caveat for rules in self.rulesets]
        for table in self._tables:
            found += table.attrs.get("caveats", ())
            if "caveat" in table:
                found += list(table["caveat"].dropna().unique())
        return list(dict.fromkeys(filter(None, found)))

    def shares(self) -> set[str]:
        """The columns that a table says are percentages, beyond the usual chances."""
        return {name for table in self._tables for name in table.attrs.get("percentages", ())}

    def rulings(self) -> list[str]:
        """Those that come with a table, beyond its rulesets' own."""
        return list(dict.fromkeys(text for table in self._tables for text in table.attrs.get("rulings", ())))

    def estimates(self) -> list[str]:
        """For each estimated row, how it was made."""
        return [
            f"{self.title(row.get('ruleset', 'A row'))}: {row['estimate']}"
            for table in self._tables
            if "estimate" in table and "exact" in table
            for row in table[table["exact"].eq(False)].to_dict("records")
        ]

    def cautions(self) -> str:
        """What must be said beside a result, in a few sentences."""
        missing = self.left_out()
        always = [name for name, under in missing.items() if self.always(under)]
        sometimes = [name for name in missing if name not in always]
        said = [ESTIMATED] if self.estimated else []
        said += self.caveats()
        if always:
            said.append(f"Not modelled: {words.listing(always)}.")
        if sometimes:
            said.append(f"Not modelled under some rules: {words.listing(sometimes)}.")
        return " ".join(said)
