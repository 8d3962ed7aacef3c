"""Any text gives a value or a `MeleeError`."""

import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rosters import pages_rig as rig
from strategies import seeded

import melee
from melee.model import registry
from melee.model.cells import Whole
from melee.model.profiles import columns, read_cell
from melee.present import parameters

PIECES = [*"0123456789+-–−.,;()%'\"xSe \n\t*", "none", "1e9", "²", "٣", "\0", "\ud800"]
GANG = (Path(__file__).parent / "yaktribe-gang.json").read_text(encoding="utf-8")


def near(words=()):
    """Text that is often nearly right, and the other values that a workbook or a TOML file can hold."""
    pieces = st.sampled_from(PIECES) | st.sampled_from([*map(str, words), ""])
    others = st.none() | st.booleans() | st.integers() | st.floats() | st.dates() | st.lists(st.text(max_size=3))
    return st.one_of(st.lists(pieces, max_size=4).map("".join), st.text(), others)


def every_cell():
    cells = {}
    for name, game in registry.games().items():
        for kind in (game.fighter, game.fighter.weapon_type):
            cells |= {(name, each.cell): f"{name} {kind.__name__} {header}" for header, each in columns(kind).items()}
    for rules in registry.shipped().values():
        cells |= {(rules.game.name, option.cell): f"{rules.name} {option.name}" for option in rules.declared}
    distinct = {cell: pytest.param(game, cell, id=label) for (game, cell), label in cells.items()}
    return list(distinct.values())


@pytest.mark.parametrize(("game", "cell"), every_cell())
def test_a_cell_reads_back_what_it_shows_or_refuses(game, cell):
    armoury = next(iter(melee.load_fighters(game).values())).armoury
    words = [word.removesuffix("x+").removesuffix("x") for word in getattr(cell, "known", ())]

    @seeded(30)
    @given(near([*words, *cell.choices, *list(armoury)[:3]]))
    def check(typed):
        try:
            value = read_cell(cell, typed, armoury)
        except melee.MeleeError as error:
            assert str(error).encode()
        else:
            if value is not None and not isinstance(typed, list):
                assert read_cell(cell, cell.show(value), armoury) == value

    check()


@pytest.mark.parametrize("game", registry.games())
def test_any_change_to_a_fighter_or_a_ruleset(game):
    fighter = next(each for each in melee.load_fighters(game).values() if each.weapons)
    stats = [*columns(type(fighter)), *columns(fighter.weapon_type), "A", "WS"]
    options = [(rules, option.name) for rules in registry.rulesets_of(game) for option in rules.declared]

    @seeded(40)
    @given(st.sampled_from([*((fighter, stat) for stat in stats), *options]), near())
    def check(target, typed):
        with contextlib.suppress(melee.MeleeError):
            assert type(target[0].replace(**{target[1]: typed})) is type(target[0])

    check()


@seeded(150)
@given(st.lists(st.sampled_from([*PIECES, "..", "=", "batches", "charge_bonus", "999999999"]), max_size=7).map("".join))
def test_any_range_or_ruleset_as_a_command_takes_it(typed):
    with contextlib.suppress(melee.MeleeError):
        assert set(parameters.several("attacks", typed, Whole(1, 16).read)) <= set(range(1, 17))
    with contextlib.suppress(melee.MeleeError):
        assert parameters.ruleset(f"batches ({typed})").name == "batches"


@seeded(20)
@given(st.integers(-9, 9), st.integers(-9, 9))
def test_a_range_holds_both_its_ends_and_all_between(first, last):
    found = [int(each) for each in parameters.split_values(f"{first}..{last}")]
    assert (found[0], sorted(found)) == (first, list(range(min(first, last), max(first, last) + 1)))


def reuses_files(test):
    return settings(seeded(60), suppress_health_check=list(HealthCheck))(test)


@reuses_files
@given(
    edits=st.lists(
        st.tuples(
            st.integers(0, 110), st.integers(0, 4), st.binary(max_size=2) | st.sampled_from(PIECES[:-1]).map(str.encode)
        ),
        max_size=4,
    )
)
def test_a_damaged_csv_file(load, edits):
    data = b'name,WS,S,T,W,I,A,save,weapons,skills\nAsh,3+,3,3,1,4+,1,-,"Sword, Axe",Dodge\nBo,4+,3,3,1,4+,1,6+,,\n'
    for at, length, new in edits:
        data = data[:at] + new + data[at + length :]
    with contextlib.suppress(melee.MeleeError):
        assert all(2 <= fighter.WS <= 6 for fighter in load(data).values())


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "qty"]), inner),
    max_leaves=4,
)


@reuses_files
@given(field=st.sampled_from(["name", "ws", "s", "a", "status", "equipment", "skills", "injuries"]), value=JSON)
def test_a_damaged_gang_export(load, field, value):
    export = json.loads(GANG)
    export["gang"]["gangers"][0][field] = value
    with contextlib.suppress(melee.MeleeError):
        assert "Mulch" in load(json.dumps(export), name="gang.json")


KIT = rig.ganger("Ash", rig.weapon(rig.HOOK), rig.weapon(rig.PISTOL), rig.selection("Mesh armour"))
LISTS = {"Gear": "Mesh armour (15¢), Axe", "Skills": "Dodge"}
FILES = {
    "gyrinx.html": rig.page(rig.gyrinx("Ash", rig.HOOK, rig.PISTOL, **LISTS)).encode(),
    "munda.html": rig.page(rig.munda("Ash", rig.HOOK, rig.PISTOL, **LISTS)).encode(),
    "gang.ros": rig.as_xml(KIT).encode(),
    "gang.rosz": rig.zipped(rig.as_xml(KIT)),
    "gang.json": rig.as_json(KIT).encode(),
    "types.csv": b'name,type,weapons,Str,AP,D,kit\nAsh,Bruiser,Hook,S,-1,2,"2x axe (MC), mesh"\n,Road Sergeant,,,,,',
}
MARKUP = [*"<>/\"'&(),-*\n", "", "<tr>", "</td>", "<td></td>", "<th>", "<table>", "[]", "{}", "null", "9" * 30]


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_of_a_gang_tool(load, name):
    edit = st.tuples(st.integers(0, len(FILES[name])), st.integers(0, 12), st.sampled_from(MARKUP).map(str.encode))

    @reuses_files
    @given(st.lists(edit, min_size=1, max_size=3))
    def check(edits):
        data = FILES[name]
        for at, length, new in edits:
            data = data[:at] + new + data[at + length :]
        with contextlib.suppress(melee.MeleeError):
            assert all(2 <= fighter.WS <= 6 for fighter in load(data, name=name).values())

    check()


@reuses_files
@given(
    field=st.sampled_from(["name", "customName", "type", "number", "profiles", "selections", "costs", "rules"]),
    on_weapon=st.booleans(),
    value=JSON,
)
def test_a_damaged_new_recruit_roster(load, field, on_weapon, value):
    damaged = KIT | ({"selections": [rig.weapon(rig.HOOK) | {field: value}]} if on_weapon else {field: value})
    with contextlib.suppress(melee.MeleeError):
        assert "Bo" in load(rig.as_json(damaged, rig.ganger("Bo")), name="gang.json")


WORDS = ["Stub gun", "Axe", "Lasgun", "Dumdum rounds", "Mesh", "MC", "x2", " w/", " - ", "Harness", *"()'\"-/, 2"]


@reuses_files
@given(items=st.lists(st.lists(st.sampled_from(WORDS), max_size=5).map("".join), max_size=3))
def test_any_item_on_a_fighter_is_read_or_reported(load, items):
    export = {
        "gang": {"gangers": [{"name": "Ash", **dict.fromkeys(["ws", "s", "t", "w", "i", "a"], 3), "equipment": items}]}
    }
    assert "Ash" in load(json.dumps(export), name="gang.json")
