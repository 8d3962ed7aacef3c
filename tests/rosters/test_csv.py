"""CSV files as spreadsheets save them and as people type them."""

import csv
import io

import pytest

import melee
from melee.model import folders, registry
from melee.model.cells import Strength
from melee.model.profiles import columns

HEAD = "name,WS,S,T,W,I,A,save,weapons,skills\n"
ASH = 'René,3+,4,5,2,4+,3,–,"Sword, Stub gun",Dodge\n'
BO = "Bo,5+,3,3,1,4+,1,6+,,\n"
ARMS = "name,S,AP,D,accuracy,traits\n"


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def test_a_clean_file(load):
    roster = load(HEAD + ASH + BO)
    rene = roster["RENÉ"]
    assert (rene.WS, rene.S, rene.T, rene.W, rene.I, rene.A, rene.save) == (3, 4, 5, 2, 4, 3, 7)
    assert ([weapon.name for weapon in rene.weapons], rene.skills) == (["Sword", "Stub gun"], ("Dodge",))
    assert (rene.role, roster["Bo"].role, roster.notes) == ("specialist", "novice", ())
    assert "bo" in roster and "Bob" not in roster


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_encodings_and_separators(load, encoding, separator):
    saved = written(csv.reader([HEAD, ASH, BO]), delimiter=separator).encode(encoding)
    assert load(saved) == load(HEAD + ASH + BO)


def shouted(rows):
    """All but the names in capitals."""
    return [[cell.upper() for cell in rows[0]], *([row[0], *map(str.upper, row[1:])] for row in rows[1:])]


FORMS = {
    "semicolons": lambda rows: written(rows, delimiter=";"),
    "sep line": lambda rows: "sep=;\n" + written(rows, delimiter=";"),
    "old Mac": lambda rows: written(rows, lineterminator="\r"),
    "all quoted": lambda rows: written(rows, quoting=csv.QUOTE_ALL),
    "capitals": lambda rows: written(shouted(rows)),
    "padded": lambda rows: written([[f" {cell} " for cell in row] for row in rows]),
    "title": lambda rows: written([["My gang, 2024"], [], ["name", "Me"], *rows]),
    "empty rows": lambda rows: written(each for row in rows for each in ([""] * len(row), [" "], row)),
    "spare columns": lambda rows: written(
        [["", "XP", *rows[0], "", ""], *(["", "5", *row, "x", ""] for row in rows[1:])]
    ),
    "reversed": lambda rows: written(row[::-1] for row in rows),
    "header again": lambda rows: written([*rows[:2], rows[0], *rows[2:]]),
    "totals": lambda rows: written([*rows, ["Total", "", "570"]]),
    "heading": lambda rows: written([*rows[:2], ["Juves"], *rows[2:], ["* from memory"]]),
    "typeset": lambda rows: written(
        [[c if c[:1].isalpha() else c.replace("-", "–").strip("+") for c in row] for row in rows]
    ),
}


@pytest.mark.parametrize("game", registry.games())
@pytest.mark.parametrize("form", FORMS)
def test_every_games_roster_in_every_form(load, game, form):
    """The weapons get new names, so that the shipped table can't stand in for them."""
    shipped = melee.load_fighters(game)
    armoury = next(iter(shipped.values())).armoury
    carried = next(
        header for header, each in columns(registry.game(game).fighter).items() if each.attribute == "weapons"
    )
    weapons = [each.as_row() | {"name": f"My {each.name}"} for each in armoury.values()]
    fighters = [
        each.as_row() | {carried: ", ".join(f"My {one.name}" for one in each.weapons)} for each in shipped.values()
    ]
    texts = [FORMS[form]([list(rows[0]), *(list(row.values()) for row in rows)]) for rows in (fighters, weapons)]
    roster = load(*texts, game=game)
    assert [each.as_row() for each in roster.values()] == fighters
    assert [roster[fighters[0]["name"]].armoury[row["name"]].as_row() for row in weapons] == weapons


@pytest.mark.parametrize("game", registry.games())
def test_shipped_rosters_need_no_notes(game):
    assert melee.load_fighters(game).notes == ()


@pytest.mark.parametrize(
    "text",
    [
        "Fighter,Weapon Skill,Strength,Toughness,Wounds,Initiative,Attacks,Sv (front),Weapon,Skill\n" + ASH,
        HEAD + 'René, 3+, 4, 5, 2, 4+, 3, -, "Sword, Stub gun" , Dodge\n',
        HEAD + 'René,3,4,5,2,4,3,,"sword\nSTUB GUN",dodge',
        "name,WS,S,T,W,I,A,save,Weapon 1,Weapon 2,Skill 1,Skill 2\nRené,3,4,5,2,4,3,,Sword,Stub gun,,Dodge",
    ],
)
def test_typed_by_hand(load, text):
    assert load(text) == load(HEAD + ASH)


def test_names_load_as_typed(load, odd_name):
    fighters = HEAD + written([[odd_name, 3, 3, 3, 1, 3, 1, "", odd_name, ""]])
    roster = load(fighters, ARMS + written([[odd_name, "S", "", 1, "", ""]]))
    assert list(roster) == [odd_name] == [roster[odd_name].weapons[0].name]
    assert "<script" not in roster._repr_html_()


def test_every_bad_cell_is_reported_at_once(refusal):
    fighters = "Gang\n\n" + HEAD + "Ash,8+,x,3,1,4+,1,-,Chainsowrd,\n\n" + BO + "BO,5+,3,3,1,4+,1,6+,Stick,\n"
    assert refusal(fighters, ARMS + "Stick,S,-11,1,,\n").splitlines() == [
        "Cannot read weapons.csv:",
        '  row 2 (Stick), AP: "-11" is not allowed. Type a whole number from -10 to 5, or "-" for none.',
        "Cannot read fighters.csv:",
        '  row 4 (Ash), WS: "8+" is not allowed. Type 2+ to 6+.',
        '  row 4 (Ash), S: "x" is not allowed. Type a whole number from 1 to 10.',
        '  row 4 (Ash), weapons: no weapon is called "Chainsowrd". Did you mean "Chainsword"? '
        "A weapon of your own goes in weapons.csv, beside the fighters.",
        "  row 7 (BO), name: row 6 has this name too. Give each its own.",
    ]


def test_no_bad_cell_is_left_off_a_long_list(refusal):
    assert refusal(HEAD + "".join(f"F{n},9,3,3,1,4,1,,,\n" for n in range(300))).count("WS:") == 300


def test_a_bad_header_does_not_hide_bad_cells(refusal):
    message = refusal(HEAD.replace("save", "saev") + BO.replace("5+", "9+"))
    assert 'row 1: there is no column "save"' in message and 'If "saev" is that column' in message
    assert 'row 2 (Bo), WS: "9+"' in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No row names the columns"),
        (ASH + BO, "No row names the columns"),
        (HEAD, "no fighters"),
        (HEAD.replace("skills", "S") + BO, 'two columns are called "S"'),
        (HEAD + BO.replace(",,", ",Sword, Axe,Dodge"), "row 2: it has more cells than the header"),
        (HEAD + BO.replace(",,", ',,"Dodge') + BO.replace("Bo", "Cy"), "row 2: a quotation mark"),
        (HEAD + BO.replace("Bo", '"Two-Knives" Jack'), "row 2: a quotation mark"),
        (HEAD + ASH + BO.replace(",", ";"), "row 3: it holds only"),
        (HEAD + BO + ",,,,,,,,Axe,\n", 'row 3: it holds only "Axe"'),
        ((HEAD + BO).encode("utf-16-le"), 'Save it as "CSV UTF-8"'),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(refusal, text, cause):
    assert cause in refusal(text)


def test_own_weapons_add_to_the_shipped_ones(load):
    roster = load(HEAD + ASH + BO.replace(",,", ",stick,"), ARMS + "Stick,S+1,1,2,1,\nsword,5,−3,1,–,\n")
    (stick,), (sword, gun) = roster["Bo"].weapons, roster["René"].weapons
    assert (stick.S, stick.AP, stick.D, stick.accuracy) == (Strength(1, True), 1, 2, 1)
    assert (sword.S, sword.AP, sword.accuracy, gun.S) == (Strength(5, False), -3, 0, Strength(3, False))
    assert roster.notes == ("Your own profile takes the place of the usual one for: sword.",)


def test_unknown_equipment_is_listed_and_reaches_the_result(load):
    roster = load(HEAD + BO.replace(",,", ",Stick,Dodeg"), ARMS + "Stick,S,,1,,Pary\n")
    weapon, skill = roster.notes
    assert weapon.startswith('Stick: "Pary" is unknown') and 'Nearest: "Parry"' in weapon
    assert skill.startswith('Bo: "Dodeg" is unknown') and 'Nearest: "Dodge"' in skill
    assert melee.duel(roster["Bo"], roster["Bo"]).not_modelled == ("Dodeg", "Pary")


def test_what_may_be_a_slip_gets_a_note(load):
    assert 'If "Skils" is the skills, rename it to "skills"' in load(HEAD.replace("skills", "Skils") + ASH).notes[0]
    assert 'Row 3 holds only "Cy"' in load(HEAD + BO + "Cy,,,,,,,,,\n").notes[0]
    assert "If a spreadsheet dropped a plus, type S+1" in load(HEAD + BO, ARMS + "Stick,1,,1,,\n").notes[0]


def test_finding_the_files_of_a_folder(tmp_path):
    def message(path=tmp_path):
        with pytest.raises(melee.MeleeError) as caught:
            melee.load_fighters("necromunda", path)
        return str(caught.value)

    assert "no fighters.csv" in message()
    for path in (tmp_path / "absent.csv", "x" * 5000, "a\0b", "~no-such-user/x.csv"):
        assert "Check the file's name" in message(path)
    assert "is not a path" in message(3)
    (tmp_path / "Fighters.CSV").write_text(HEAD + BO.replace(",,", ",Stick,"), encoding="utf-8")
    (tmp_path / "weapons.ods").touch()
    assert "We don't read .ods files" in message()
    (tmp_path / "weapons.csv.txt").write_text(ARMS + "Stick,S,,3,,", encoding="utf-8")
    assert melee.load_fighters("necromunda", tmp_path)["Bo"].weapons[0].D == 3
    (tmp_path / "fighters.xlsx").touch()
    assert "both Fighters.CSV and fighters.xlsx" in message()


def test_a_designers_folder_comes_between_the_shipped_weapons_and_a_files_own(load, tmp_path, monkeypatch):
    data = tmp_path / "home" / "data" / "necromunda"
    data.mkdir(parents=True)
    (data / "weapons.csv").write_text(ARMS + "Stick,S,,2,,\nPole,S,,2,,\n", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(folders.HOME_VARIABLE, str(tmp_path / "home"))
    roster = load(HEAD + BO.replace(",,", ',"Sword, Stick, Pole",'), ARMS + "Pole,S,,3,,\n")
    assert [weapon.D for weapon in roster["Bo"].weapons] == [1, 2, 3]
