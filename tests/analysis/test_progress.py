"""Long work shows a bar, which leaves nothing behind."""

import nbformat
from nbclient import NotebookClient

from melee.ask import progress

SLOW = """
import time
from melee.ask.progress import progress
assert [time.sleep(0.4) or each for each in progress(range(4), 4, "Counting")] == [0, 1, 2, 3]
"""


def test_quick_work_shows_no_bar(monkeypatch, capsys):
    monkeypatch.delenv(progress.QUIET_VARIABLE, raising=False)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert list(progress.progress("abc", 3, "Quick")) == ["a", "b", "c"]
    assert "Quick" not in capsys.readouterr().err


def test_in_a_notebook_the_bar_is_one_line_that_ends_empty(monkeypatch):
    monkeypatch.delenv(progress.QUIET_VARIABLE, raising=False)
    cell = nbformat.v4.new_code_cell(SLOW)
    NotebookClient(nbformat.v4.new_notebook(cells=[cell]), kernel_name="python3").execute()
    assert [(each.output_type, each.get("data")) for each in cell.outputs] == [("display_data", {"text/plain": ""})]
