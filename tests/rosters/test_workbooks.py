"""Excel workbooks."""

import io
import zipfile

import pytest
from openpyxl import Workbook

import melee
from melee.model import registry

HEAD = ["name", "role", "WS", "S", "T", "W", "I", "A", "save", "weapons"]
ASH = ["Ash", "specialist", "3+", 4, 5, 2, "4+", 3, "5+", "Sword"]
BO = ["Bo", None, 4, 3, 3, 1, 4, 1, None, "Axe"]
ARMS = [["Weapon", "S", "AP", "D"], ["Sword", "S+2", 1, 3]]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book, *edits):
    """The file's bytes. Each edit replaces some XML, to store a formula's result as a spreadsheet does."""
    plain, edited = io.BytesIO(), io.BytesIO()
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(edited, "w") as target:
        for name in source.namelist():
            text = source.read(name).decode().replace("<v></v>", "<v />").replace("<v/>", "<v />")
            for old, new in edits:
                text = text.replace(old, new)
            target.writestr(name, text)
    return edited.getvalue()


@pytest.fixture
def read(load):
    return lambda book, *edits, **more: load(saved(book, *edits), name="gang.xlsx", **more)


def test_a_table_anywhere_on_any_sheet(read):
    rows = [["My gang"], [], [None, *HEAD], [None, *ASH, None, "a side note"], [], [None, *BO]]
    book = workbook(Notes=[["name", "Me"]], Old=[HEAD, BO], Gang=rows)
    book["Old"].sheet_state = "hidden"
    book["Gang"].merge_cells("A1:K1")
    book["Gang"]["XFD1048576"].number_format = "0"
    roster = read(book)
    assert [(each.name, each.WS, each.T, each.save) for each in roster.values()] == [("Ash", 3, 5, 5), ("Bo", 4, 3, 7)]


@pytest.mark.parametrize("game", registry.games())
def test_every_games_roster_as_two_sheets(read, game):
    shipped = melee.load_fighters(game)
    armoury = next(iter(shipped.values())).armoury

    def rows(profiles):
        table = [each.as_row() for each in profiles]
        return [list(table[0]), *([int(c) if c.lstrip("+-").isdigit() else c for c in row.values()] for row in table)]

    assert read(workbook(One=rows(armoury.values()), Two=rows(shipped.values())), game=game) == shipped


def test_a_sheet_of_weapons_adds_to_the_shipped_ones(read):
    roster = read(workbook(Gang=[HEAD, ASH, BO], Kit=ARMS))
    assert [(each.weapons[0].AP, each.weapons[0].D) for each in roster.values()] == [(1, 3), (0, 1)]


def test_a_sheet_of_weapons_that_lacks_a_column_is_not_passed_over(read):
    with pytest.raises(melee.MeleeError, match='sheet "Kit":\n  row 1: there is no column "D"'):
        read(workbook(Gang=[HEAD, ASH], Kit=[row[:3] for row in ARMS]))


def test_two_sheets_of_fighters(read):
    with pytest.raises(melee.MeleeError, match='"May" and "June" both hold fighters'):
        read(workbook(May=[HEAD, ASH], June=[HEAD, BO]))
    roster = read(workbook(May=[HEAD, ASH], Fighters=[HEAD, BO]))
    assert (list(roster), roster.notes) == (["Bo"], ('The sheet "May" is not read.',))


def test_a_merged_cell_holds_for_each_of_its_rows(read):
    book = workbook(Gang=[HEAD, ASH, BO])
    book["Gang"].merge_cells("B2:B3")
    book["Gang"].merge_cells("I2:I3")
    bo = read(book)["Bo"]
    assert (bo.role, bo.save) == ("specialist", 5)


def test_names_load_as_typed(read, odd_name):
    book = workbook(Gang=[HEAD, [odd_name, *ASH[1:-1], odd_name]], Kit=[ARMS[0], [odd_name, "S", 0, 1]])
    roster = read(book, ("<v />", "<v>0</v>"))
    assert list(roster) == [odd_name] == [roster[odd_name].weapons[0].name]
    assert list(read(book)) == [odd_name]


def test_a_formula_gives_its_saved_result(read):
    book = workbook(Gang=[HEAD, ['="A"&"sh"', *ASH[1:-2], "=2+3", "=LEFT(A1,0)"]])
    results = [
        ('<c r="A2">', '<c r="A2" t="str">'),
        ('"sh"</f><v />', '"sh"</f><v>Ash</v>'),
        ("2+3</f><v />", "2+3</f><v>5</v>"),
        ('<c r="J2">', '<c r="J2" t="str">'),
    ]
    ash = read(book, *results)["Ash"]
    assert (ash.save, ash.weapons) == (5, ())


def test_a_formula_with_no_result_is_not_taken_as_blank(read):
    with pytest.raises(melee.MeleeError, match=r'row 2 \(Ash\), save: the formula "=2\+3" has no saved result'):
        read(workbook(Gang=[HEAD, [*ASH[:-2], "=2+3", None]]))


def test_a_percentage_is_read_as_it_shows(read):
    book = workbook(Gang=[HEAD, BO])
    book["Gang"]["F2"].number_format = "0%"
    with pytest.raises(melee.MeleeError, match='W: "100%" is not allowed'):
        read(book)


@pytest.mark.parametrize("data", [b"", b"name,WS\n", saved(workbook(Gang=[HEAD, ASH]), ("<sheetData>", "<"))], ids=len)
def test_a_damaged_workbook(refusal, data):
    assert "not an Excel workbook, or it is damaged" in refusal(data, name="gang.xlsx")


@pytest.mark.parametrize("shown", ['0"%"', r"0\%"])
def test_a_per_cent_sign_that_is_only_shown_does_not_scale(read, shown):
    book = workbook(Gang=[HEAD, BO])
    book["Gang"]["F2"].number_format = shown
    assert read(book)["Bo"].W == 1


def test_an_escaped_line_break_parts_a_list(read):
    book = workbook(Gang=[[*HEAD, "skills"], [*BO, "Dodge_x000D_\nTrue Grit"]])
    assert read(book)["Bo"].skills == ("Dodge", "True Grit")


def test_a_cell_far_beyond_any_sheet_is_refused(refusal, monkeypatch):
    monkeypatch.setattr("melee.rosters.workbooks.SPANNED_CELLS", 1000)
    data = saved(workbook(Gang=[HEAD, BO]), ('<row r="2"', '<row r="999999999999"'))
    assert "Too many cells" in refusal(data, name="gang.xlsx")
