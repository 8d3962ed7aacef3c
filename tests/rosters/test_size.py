"""Files at a limit load, and files past one are refused."""

import io
import json
import zipfile

import pytest
from openpyxl import Workbook

from melee.engine import limits

HEAD = "name,WS,S,T,W,I,A,save,weapons"


def table(rows):
    return "\n".join([HEAD, *(f"F{n},4,3,3,1,4,1,," for n in range(rows))])


def as_workbook(*texts):
    book, data = Workbook(write_only=True), io.BytesIO()
    for text in texts:
        sheet = book.create_sheet()
        for line in text.splitlines():
            sheet.append([cell or None for cell in line.split(",")])
    book.save(data)
    return data.getvalue()


def test_rows(load, refusal):
    assert len(load(table(limits.ROWS))) == limits.ROWS
    for rows in (limits.ROWS + 1, 50_000):
        assert "more than 2,000 rows" in refusal(table(rows))
    assert "more than 2,000 rows" in refusal(as_workbook(table(limits.ROWS + 1)), name="gang.xlsx")


def test_a_long_sheet_of_something_else_does_not_count(load):
    assert len(load(as_workbook("log\n" * 2100, table(1)), name="gang.xlsx")) == 1


def test_columns(load, refusal):
    assert len(load(table(1).replace("\n", "," * 16_000 + "\n"))) == 1
    wide = table(1).replace("\n", "," * 200 + "skills\n")
    assert "limit of 200 columns" in refusal(wide)
    assert "limit of 200 columns" in refusal(as_workbook(wide), name="gang.xlsx")


@pytest.mark.parametrize("name", ["gang.csv", "gang.xlsx", "gang.json"])
def test_bytes(refusal, name):
    assert "limit of 2 MB" in refusal(b" " * (limits.FILE_BYTES + 1), name=name)


@pytest.mark.parametrize(("xml", "times", "limit"), [("<row/>", 10**6, "4 MB"), ("<c><v>1</v></c>", 40_001, "40,000")])
def test_a_small_workbook_that_unpacks_to_a_huge_one(refusal, xml, times, limit):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", xml * times)
    assert f"limit of {limit}" in refusal(data.getvalue(), name="gang.xlsx")


def test_a_gang(refusal):
    assert "Too many fighters: 2,001" in refusal(json.dumps({"gang": {"gangers": [{}] * 2001}}), name="gang.json")
    hoarder = {"gang": {"gangers": [{"skills": ["x"] * 101}]}}
    assert "the limit is 100" in refusal(json.dumps(hoarder), name="gang.json")


def test_a_long_gang_loads_whole_or_is_refused_for_its_bad_stats(load, refusal):
    plain = {"ws": 4, "s": 3, "t": 3, "w": 1, "i": 4, "a": 1}
    sound = [plain] * 101 + [plain | {"s": 11, "injuries": ["Spinal Injury"]}]
    assert len(load(json.dumps({"gang": {"gangers": sound}}), name="gang.json")) == 102
    message = refusal(json.dumps({"gang": {"gangers": [*sound, plain | {"w": 11}]}}), name="gang.json")
    assert 'fighter 103 (Fighter 103), W: "11"' in message
