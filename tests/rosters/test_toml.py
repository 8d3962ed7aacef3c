"""TOML files as editors save them and as people type them."""

import pytest

import melee
from melee.model import files


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    (tmp_path / "plan.toml").write_bytes(f'name = "René"{line_end}size = 0.5'.encode(encoding))
    assert files.read_toml(tmp_path / "plan.toml") == {"name": "René", "size": 0.5}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("min =\xa00.5", "no-break"),
        (r'roster = "C:\Users\me\gang.csv"', "forward slashes"),
        ("```", "Delete this line"),
        ("name = “Juves”", "straight quotes"),
        ("min = 0,5", "0.5 for a half"),
        ("format = 1", "each setting once"),
    ],
)
def test_a_slip_is_shown_with_its_cause(tmp_path, line, cause):
    (tmp_path / "plan.toml").write_text(f"format = 1\n{line}\n", encoding="utf-8")
    with pytest.raises(melee.MeleeError, match=f"(?s)at line 2.*{cause}") as caught:
        files.read_toml(tmp_path / "plan.toml")
    assert " ".join(line.split()) in str(caught.value)


def test_a_backslash_that_was_read_as_an_escape():
    with pytest.raises(melee.MeleeError, match="forward slashes"):
        melee.load_fighters("necromunda", "my-gang\fighters.csv")
