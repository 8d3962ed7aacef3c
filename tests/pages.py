"""Runs a shipped notebook in this process, as far as the cell that a test asks about.

In `CELLS`, "name" is what those cells show, "name=code" is a value after that cell, and "argument name" is the cell
that is skipped when a test gives that name. Any other name is a cell's id, with underscores for its hyphens.
"""

import json

import matplotlib as mpl
from support import ROOT

from melee.present import blocks
from melee.present.style import styled
from melee.publish import cells

CELLS = {
    "mechwarrior": {
        "answer": ["cell-7"],
        "payoff_chart": ["cell-13"],
        "dominated_table": ["cell-15"],
        "constants_chart": ["cell-28"],
        "small_print": ["cell-30"],
    },
    "space-hulk": {
        "answer": ["cell-7"],
        "building": ["cell-10"],
        "or_chart": ["cell-14"],
        "enemy_chart": ["cell-19"],
        "die_chart": ["cell-23"],
        "true_order_chart": ["cell-27"],
        "models_chart": ["cell-32"],
        "model_against_model=pairs": ["cell-32"],
        "models_table": ["cell-33"],
        "small_print": ["cell-34"],
    },
    "strike-or-block": {
        "outcomes=outcomes.replace({'ruleset':titles})": ["cell-4"],
        "rules_of_thumb=thumbs.replace({'ruleset':titles})": ["cell-6"],
        "answer": ["cell-8"],
        "by_role=by_role.replace({'ruleset':titles})": ["cell-13"],
        "worth_chart": ["cell-15"],
        "both_down_charts": ["cell-17"],
        "rules_of_thumb_chart": ["cell-19"],
        "crib_tables": ["cell-23"],
        "variants=variants": ["cell-26"],
        "variants_chart": ["cell-27"],
        "variants_table": ["cell-29"],
        "small_print": ["cell-30"],
    },
}
ANY_PAIR = {"attacker": "", "defender": ""}
UNSET = {
    "charge": ANY_PAIR | {"attack_counts": (), "ws_values": ()},
    "explorer": ANY_PAIR | {"attack_counts": ()},
    "guidelines": {"attack_counts": ()},
    **dict.fromkeys(["house-rule", "matchup", "strike-or-block", "workbench"], ANY_PAIR),
}
"""Defaults that would not suit a test's own roster."""


class Page:
    def __init__(self, name, /, **parameters):
        document = json.loads((ROOT / "notebooks" / f"{name}.ipynb").read_text(encoding="utf-8"))
        self._cells, code = CELLS.get(name, {}), cells.code_cells(document)
        given = {key: value for key, value in parameters.items() if value is not None}
        self._checked = cells.defaults(document) | UNSET.get(name, {}) | given
        for cell in code:
            if "checks" in cells.tags(cell):
                cells.run(cell, self._checked)
        self._rest = [cell for cell in code if not {"parameters", "checks"} & set(cells.tags(cell))]
        self._start(self._rest, {})

    def _start(self, code, given):
        self._waiting, self._names, self._shown, self._values = list(code), self._checked | given, {}, {}

    def _run_through(self, ids):
        with styled(), mpl.rc_context({"interactive": False}):
            while not set(ids) <= set(self._shown):
                cell = self._waiting.pop(0)
                self._shown[cell["id"]] = cells.run(cell, self._names)
                for key, its in self._cells.items():
                    if "=" in key and cell["id"] in its:
                        self._values[key] = eval(key.partition("=")[2], self._names)
        return [output for each in ids for output in self._shown[each]]

    def value(self, name, after):
        """A variable of the notebook, once the cell with this id has run."""
        self._run_through([after])
        return self._names[name]

    def text(self):
        """All that it shows."""
        return "\n".join(map(repr, self._run_through([cell["id"] for cell in self._rest])))

    def __getattr__(self, name):
        for key, ids in self._cells.items():
            if key.startswith(f"{name}="):
                self._run_through(ids)
                return self._values[key]
        return lambda *arguments: self._show(name, *arguments)

    def _show(self, name, *arguments):
        takes = [key for key in self._cells if key.startswith("argument ")]
        if arguments and takes:
            code = [cell for cell in self._rest if cell["id"] not in self._cells[takes[0]]]
            self._start(code, {takes[0].split()[1]: arguments[0]})
        elif arguments:
            name += f"({arguments[0]})"
        shown = self._run_through(self._cells.get(name, [name.replace("_", "-")]))
        return shown[0] if len(shown) == 1 and isinstance(shown[0], blocks.Block) else blocks.stack(*shown)
