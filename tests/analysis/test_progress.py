"""Long work shows a bar, which leaves nothing behind."""

from itertools import count

import nbformat
from nbclient import NotebookClient

from melee.analysis import progress

SLOW = """
import itertools
from melee.analysis import progress
progress.monotonic = itertools.count().__next__
assert list(progress.progress(range(5), 5, "Counting")) == [0, 1, 2, 3, 4]
"""


def test_only_long_work_shows_a_bar(monkeypatch, capsys):
    monkeypatch.delenv(progress.QUIET_VARIABLE, raising=False)
    monkeypatch.setattr(progress, "monotonic", lambda: 0)
    assert list(progress.progress("abc", 3, "Quick")) == ["a", "b", "c"]
    monkeypatch.setattr(progress, "monotonic", count().__next__)
    assert list(progress.progress("abc", 3, "Slow")) == ["a", "b", "c"]
    shown = capsys.readouterr().err
    assert ("Quick" in shown, "Slow" in shown) == (False, True)


def test_in_a_notebook_the_bar_is_one_line_that_ends_empty(monkeypatch):
    monkeypatch.delenv(progress.QUIET_VARIABLE, raising=False)
    cell = nbformat.v4.new_code_cell(SLOW)
    NotebookClient(nbformat.v4.new_notebook(cells=[cell]), kernel_name="python3").execute()
    assert [(each.output_type, each.get("data")) for each in cell.outputs] == [("display_data", {"text/plain": ""})]
