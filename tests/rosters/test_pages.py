"""Print pages saved from Gyrinx and Munda Manager."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from rosters.pages_rig import HOOK, PISTOL, RIFLE, gyrinx, munda, page
from support import ROOT

import melee
from melee import cli
from melee.model.cells import key

SAMPLES = Path(os.environ.get("MELEE_SAMPLE_PAGES", ROOT.parent / "shared" / "formats" / "cards"))
"""Pages in the tools' own markup, each beside a JSON file of its figures. They are not ours to ship."""


@pytest.fixture
def read(load):
    return lambda *cards, **more: load(page(*cards), name="gang.html", **more)


def figures(weapon):
    return str(weapon.S), weapon.AP, weapon.D, weapon.accuracy, weapon.traits


@pytest.mark.parametrize("name", ["gyrinx-2023", "gyrinx-2026", "mundamanager-2023", "mundamanager-2026"])
def test_the_tools_own_markup(name):
    if not (SAMPLES / f"{name}.html").is_file():
        pytest.skip("There are no sample pages here.")
    expected = json.loads((SAMPLES / f"{name}.json").read_text(encoding="utf-8"))
    roster = melee.load_fighters(expected["game"], SAMPLES / f"{name}.html")
    assert set(roster) == set(expected["fighters"])
    assert [note.partition(" is dead")[0] for note in roster.notes if "is dead" in note] == expected["skipped"]
    for fighter in roster.values():
        card, is_2026 = expected["fighters"][fighter.name], fighter.game == "necromunda-2026"
        stats = ["WS", "S", "T", "W", "I", "A", "M", "Wil", "cost"]
        assert [getattr(fighter, stat) for stat in stats] == [card[stat] for stat in stats]
        suits = {"Flak armour": 6, "Mesh armour": 5, "Light carapace armour": 4}
        assert fighter.save == card.get("Sv", min(suits.get(item, 7) for item in [*card["gear"], ""]))
        assert set(card["skills"]) <= set(fighter.skills)

        def plain(name, strength, ap, damage, traits):
            return (
                name,
                str(strength),
                str(ap),
                str(damage),
                sorted(key(t).replace("(", "").rstrip(")") for t in traits),
            )

        shown = [
            plain(*(each[part] for part in ("name", "S", "AP", "D", "traits")))
            for each in card["weapons"]
            if {"Melee", "Sidearm", "Light"} & set(each["traits"])
        ]
        rows = [(each.as_row(), each.traits) for each in fighter.weapons]
        got = [plain(row["name"], row["S"], row["AP"], row.get("D", row.get("L")), traits) for row, traits in rows]
        if is_2026:  # a fighter lists only the two that it uses
            assert bool(got) == bool(shown) and all(each in shown for each in got)
        else:
            assert sorted(got) == sorted(shown)


@pytest.mark.parametrize("card", [gyrinx, munda])
def test_a_card(read, card):
    lists = {"Gear": "Mesh armour (15¢), Frag grenades", "Skills": "True Grit", "Injuries": "Spinal Injury"}
    roster = read(card("Ash", RIFLE, PISTOL, HOOK, Rules="Gang Hierarchy (Leader, first)", XP="3", **lists))
    ash = roster["Ash"]
    assert (ash.WS, ash.S, ash.T, ash.W, ash.I, ash.A, ash.save) == (3, 3, 4, 2, 4, 2, 5)  # the injury is in S already
    assert (ash.M, ash.Wil, ash.cost, ash.skills) == (5, 7, 120, ("Frag Grenades", "True Grit"))
    assert [figures(each) for each in ash.weapons] == [
        ("S+2", -1, 2, 1, ("Melee", "Parry")),
        ("3", 0, 1, 2, ("Plentiful", "Sidearm")),
    ]
    assert roster.notes == () and ash.replace(weapons="rust hook").weapons == ash.weapons[:1]


def test_a_cards_profile_beats_our_table_and_only_for_its_own_fighter(read):
    roster = read(gyrinx("Ash", ("Chainsword", *HOOK[1:])), gyrinx("Bo", Gear="Chainsword"))
    assert [each.weapons[0].D for each in roster.values()] == [2, 1]


def test_a_versatile_weapon_has_its_accuracy_in_base_contact_and_its_reach(read):
    (whip,) = read(munda("Ash", ("Cable", "E", '3"', "-1", "+2", "S", "-", "1", "-", "Entangle")))["Ash"].weapons
    assert (whip.accuracy, whip.reach, whip.traits) == (-1, 3, ("Entangle", "Melee", "Versatile"))


def test_of_several_profiles_melee_goes_first_and_then_the_strongest_that_is_safe(read):
    def under(name, strength, traits):
        return f"- {name}", *PISTOL[1:5], strength, *PISTOL[6:9], traits

    polearm = [("Pike and gun", *[""] * 9), ("- gun", *RIFLE[1:]), ("- pike", *HOOK[1:])]
    pistol = [("Stub gun (x2)", *PISTOL[1:]), under("dumdum", "4", "Sidearm"), under("hot", "7", "Sidearm, Unstable")]
    roster = read(munda("Ash", *polearm), munda("Bo", *pistol))
    assert [(each.name, str(each.S)) for each in roster["Ash"].weapons] == [("Pike and gun", "S+2")]
    assert [(each.name, str(each.S)) for each in roster["Bo"].weapons] == [("Stub gun (dumdum)", "4")] * 2


def test_what_is_fitted_to_a_weapon(read):
    def fitted(*names):
        return "".join(f'<tr><td colspan="9"><i class="bi-dash"></i>{name} (5¢)</td></tr>' for name in names)

    maul = ("Big maul", *HOOK[1:-1], "Melee, Unwieldy")
    roster = read(
        gyrinx("Ash", maul, PISTOL, extra_rows=fitted("Suspensors", "Master-crafted", "Tassel")),
        gyrinx("Bo", RIFLE, maul, PISTOL),
        gyrinx("Cy", ("Rust hook (MC)", *HOOK[1:])),
    )
    assert [len(each.in_hand) for each in roster.values()] == [2, 1, 1]
    assert "Master-crafted" in roster["Ash"].names and "Master-crafted" in roster["Cy"].names
    assert melee.duel(roster["Ash"], roster["Bo"]).not_modelled == ("Tassel",)


def test_a_weapon_that_cannot_be_read_is_not_lost_in_silence(read):
    odd = (*HOOK[1:7], "D3", *HOOK[8:])
    roster = read(gyrinx("Ash", ("Rust hook", *odd)), gyrinx("Bo", ("Axe", *odd)))
    assert (roster["Ash"].weapons, roster["Bo"].weapons[0].D) == ((), 1)
    assert "so Ash fights without it" in roster.notes[0] and "so Bo uses our profile" in roster.notes[1]


def test_a_rule_that_is_a_whole_paragraph_is_reported_by_its_start(read):
    (rule,) = read(munda("Ash", Rules="It may do a thing " * 20))["Ash"].skills
    assert rule.startswith("It may do a thing") and rule.endswith("…")


def test_who_is_left_out(read):
    roster = read(gyrinx("Dead"), gyrinx("Bo", badge="Dead"), gyrinx("Rig", stats={"WS": "-"}), gyrinx("Dead"))
    assert list(roster) == ["Dead", "Dead 2"]
    assert roster.notes[:2] == ("Bo is dead, and is left out.", "Rig has no WS, and is left out.")


def test_the_2026_edition(read, refusal):
    headers = ("Weapon", "SR", "LR", "Str", "AP", "L", "Traits")
    arms = [("Saw", "E", "-", "S+1", "-1", "2", "Melee, Shred (5+)"), ("Autogun", '8"', '24"', "3", "-", "1", "")]
    card = munda("Ash", *arms, stats={"I": "3", "Sv": "4+"}, headers=headers, Wargear="Mesh armour", Skills="Dodge")
    ash = read(card, game="necromunda-2026")["Ash"]
    assert (ash.I, ash.save, ash.skills) == (3, 4, ("Dodge",))  # the mesh is in its Sv, and must not count twice
    assert [(each.name, each.L, each.traits) for each in ash.weapons] == [("Saw", 2, ("Melee", "Shred 5+"))]
    assert 'Give the game "necromunda-2026"' in refusal(page(card), name="gang.html")
    assert 'Give the game "necromunda"' in refusal(page(gyrinx("Ash", HOOK)), name="g.html", game="necromunda-2026")


@pytest.mark.parametrize(
    ("armour", "fate"),
    [
        ("Reflec shroud", "applied"),
        ("Hazard suit", "applied"),
        ("Refractor field", "applied"),
        ("Light carapace armour", "in its Sv"),
        ("Heavy carapace armour", "in its Sv"),
        ("Servo-harness (full)", "in its Sv"),
        ("Flak armour", "in its Sv"),
        ("Ogryn hide", "not modelled"),
    ],
)
def test_armour_on_a_2026_card_is_applied_or_named(read, armour, fate):
    card = munda("Ash", stats={"I": "3", "Sv": "6+", "T": "3"}, Wargear=armour)
    roster = read(card, game="necromunda-2026")
    attacker = melee.build_fighter("Orlock Gunner, plasma pistol, hand flamer", game="necromunda-2026")
    worn, bare = (melee.duel(attacker, each) for each in (roster["Ash"], roster["Ash"].replace(skills="")))
    assert (worn.defender_damage_taken < bare.defender_damage_taken) == (fate == "applied")
    assert any(f'taken as shown, with "{armour}"' in note for note in roster.notes) == (fate == "in its Sv")
    assert worn.not_modelled == ((armour,) if fate == "not modelled" else ())


@pytest.mark.parametrize("card", [gyrinx, munda])
def test_names_load_as_typed(read, odd_name, card):
    roster = read(card(odd_name, (odd_name, *HOOK[1:])))
    assert list(roster) == [odd_name] == [roster[odd_name].weapons[0].name]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (page("<p>Log in</p>"), "gang.html", "save its print page in the Cards view"),
        ("", "gang.html", "no fighter's card"),
        (page(gyrinx("Ash", stats={"T": "lots"})), "gang.htm", 'fighter 1 (Ash), t: "lots" is not allowed'),
        (page("<div>" * 101), "gang.html", "Too many tags inside one another"),
        (page("<br>" * 60_001), "gang.html", "Too many tags on the page"),
        (page(gyrinx("Ash", Gear="x," * 101)), "gang.html", "the limit is 100"),
        ("From: <Saved by Blink>", "gang.mhtml", '"HTML only"'),
    ],
    ids=lambda value: value[-30:],
)
def test_a_page_that_is_refused(refusal, text, name, cause):
    assert cause in refusal(text, name=name)


def test_from_a_saved_page_to_a_rendered_matchup(tmp_path, monkeypatch):
    """Each of two dice wounds 5 times in 9. The first wound rolls one Injury die, and a second two more."""
    hitter = gyrinx("Ash & <b>Co</b>", ("Rust hook", *HOOK[1:4], "-", "8", *HOOK[6:9], "Melee"), stats={"A": "1"})
    cards = [hitter, gyrinx("Bo", Gear="Lucky boot"), gyrinx("Cy", Gear="Odd sock")]
    (tmp_path / "gang.html").write_text(page(*cards), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    settings = [
        "roster=gang.html",
        "attacker=Ash & <b>Co</b>",
        "defender=Bo",
        "rulesets=necromunda-2023",
        "exchanges=1",
    ]
    result = CliRunner().invoke(cli.main, ["report", "matchup", "--out", "site", *(f"-p{each}" for each in settings)])
    assert result.exit_code == 0, result.output
    (made,) = (tmp_path / "site").glob("matchup*.html")
    text = made.read_text(encoding="utf-8")
    assert "Ash &amp; &lt;b&gt;Co&lt;/b&gt;" in text and "<b>Co</b>" not in text and "Rust hook" in text
    assert f"{40 / 81 * (1 - 1 / 3) + 25 / 81 * (1 - 1 / 27):.1%}" in text
    assert "Bo fights unarmed" in text and "Odd sock" not in text
