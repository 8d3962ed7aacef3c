"""A table that says what it means."""

from collections.abc import Iterable
from typing import Any

import pandas as pd


class Explained(pd.DataFrame):
    """A DataFrame that is shown under its `headline`, and over its `notes`. What is made from it is a plain one."""

    @classmethod
    def of(cls, table: pd.DataFrame, headline: str, notes: Iterable[str] = (), **attrs: Any) -> "Explained":
        made = cls(table)
        made.attrs = {**table.attrs, **attrs, "headline": headline, "notes": list(filter(None, notes))}
        return made

    @property
    def headline(self) -> str:
        return str(self.attrs["headline"])

    @property
    def notes(self) -> list[str]:
        return list(self.attrs["notes"])

    def __repr__(self) -> str:
        shown = pd.DataFrame(self).drop(columns=["not_modelled", "caveat", "exact", "estimate"], errors="ignore")
        return "\n".join([self.headline, shown.to_string(index=False, float_format="{:.3f}".format), *self.notes])

    def _repr_html_(self) -> str:
        from melee import report

        notes = map(report.note, self.notes)
        return report.stack(report.table(self, self.headline, formats="{:.3f}".format), *notes)._repr_html_()
