"""Real rosters load whole, and "not modelled" is complete and short."""

import io
import zipfile
from pathlib import Path

import pytest
from pytest import approx
from support import cli

import melee
from melee import steps
from melee.calculator import service
from melee.model import registry

INPUTS = Path(__file__).parent / "inputs"
OUT_OF_THE_CHARGE = melee.ruleset("necromunda-2023", charging=False)
HEAD = "name,WS,S,T,W,I,A,save,weapons,skills\n"


def load(folder, content, game="necromunda", name="gang.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return melee.load_fighters(game, folder / name)


@pytest.mark.parametrize(("name", "chance"), [("Cinder", 5 / 18), ("Torch", 10 / 27)])
def test_a_reflec_shroud_covers_las_and_melta_weapons(name, chance):
    gang = melee.load_fighters("necromunda", INPUTS / "reflec-melta")
    armed = gang[name].replace(A=1)
    assert melee.duel(armed, gang["Glint"], OUT_OF_THE_CHARGE).defender_hurt == approx(chance)


def test_heavy_carapace_and_a_house_skill_change_the_charge():
    gang = melee.load_fighters("necromunda", INPUTS / "heavy-carapace-charge")
    steps.skill("Fleet")(lambda fighter, situation: fighter.replace(M=fighter.M + 3))

    def arrives(fighter, distance):
        return melee.charge(fighter, gang["Post"].replace(M=12), None, distance).attacker_charges

    assert [arrives(gang[name], 7) for name in ("Bulk", "Sprig")] == approx([0, 1 / 3])
    assert arrives(gang["Sprig"].replace(skills="Fleet"), 9) == approx(2 / 3)
    assert melee.scorecard("necromunda", gang, "necromunda-2023")["dominoes"][0] == 0


@pytest.mark.parametrize(("save", "fails"), [("-", [4, 5, 6]), ("5+", [2, 3, 4])])
def test_an_ablative_overlay_betters_two_saves(tmp_path, save, fails):
    gang = load(tmp_path, f"{HEAD}Ash,4+,3,3,1,4+,1,-,,\nBo,4+,3,3,4,4+,1,{save},,Ablative Overlay\n")
    steps.derive(
        steps.house_rule("hits")(lambda bout: steps.land_hits(bout, bout.active, 3)), "sure", wound_table=lambda s, t: 1
    )
    odds = melee.duel(gang["Ash"], gang["Bo"], "sure")
    first, second, third = (each / 6 for each in fails)
    assert odds.defender_hurt == approx(1 - (1 - first) * (1 - second) * (1 - third))
    assert sum(chance for (_, bo), chance in odds.ends.items() if bo.wounds == 1) == approx(first * second * third)
    assert odds.not_modelled == ()


def test_a_stash_of_combat_chems_is_combat_chems(tmp_path):
    gang, rule = melee.load_fighters("necromunda", INPUTS / "chems-stash"), melee.ruleset("batches", combat_chems=True)
    assert melee.duel(gang["Gulp"], gang["Post"], rule).edge == melee.duel(gang["Sip"], gang["Post"], rule).edge
    new = load(tmp_path, f"{HEAD}Gulp,3+,3,3,1,4,1,5+,,Combat Chems Stash\n", "necromunda-2026")
    assert new["Gulp"].skills == ("Combat Chems",)


def test_a_gang_of_the_other_edition_is_named(tmp_path):
    result = cli("duel", "Brakka", "Ripper", "--data", INPUTS / "wrong-edition" / "gang.csv")
    assert result.exit_code == 1 and "--game necromunda-2026" in result.stderr
    assert load(tmp_path, f"{HEAD}Ash,4,3,3,1,4,1,5,Axe,\n")["Ash"].I == 4


def test_a_kill_team_loads_whole_and_lists_only_what_could_matter():
    team = melee.load_fighters("kill-team", INPUTS / "unmarked-melee" / "team.json")
    assert [each.weapon.name for each in team.values()][:3] == ["Ward maul", "Great maul", "Coil whip (melee)"]
    wins = [melee.duel(team[name], team["Dummy"]).attacker_wins for name in ("Marshal", "Deacon")]
    assert wins == approx([0.758230, 0.529514], abs=5e-7)
    assert (
        melee.duel(*melee.load_fighters("kill-team", INPUTS / "stun-noise" / "team.json").values()).not_modelled == ()
    )


@pytest.mark.parametrize("game", ["necromunda", "necromunda-2026", "kill-team"])
def test_a_roster_of_another_system_is_named(game):
    with pytest.raises(melee.MeleeError, match=r'"Warhammer 40,000: Kill Team \(2018\)"'):
        melee.load_fighters(game, INPUTS / "old-kill-team" / "team.ros")


def test_text_that_is_not_unicode_is_never_guessed_at(tmp_path):
    text = f"{HEAD}Hélène,4+,3,3,1,4+,1,-,Axe,\n"
    assert list(load(tmp_path, text.encode("cp1252"))) == ["Hélène"]
    (note,) = load(tmp_path, text.encode("mac-roman")).notes
    assert '"HŽl' in note and "CSV UTF-8" in note


@pytest.mark.parametrize(
    ("weapons", "message"),
    [
        ("name,S,AP,D,Besonderes\nNeedle,-,-1,-,Toxin\n", '"Besonderes" is not read'),
        ("name,S,AP,D\nNeedle,S,2,1\n", "Type -2 if it makes the save worse"),
    ],
)
def test_a_doubtful_table_of_weapons_is_refused(tmp_path, weapons, message):
    (tmp_path / "weapons.csv").write_text(weapons, encoding="utf-8")
    with pytest.raises(melee.MeleeError, match=message):
        load(tmp_path, f"{HEAD}Ash,4+,3,3,1,4+,1,-,Needle,\n")


def test_what_a_tool_adds_is_passed_over_or_refused_by_name(tmp_path):
    assert load(tmp_path, f"{HEAD}Ash,4+,3,3,1,4+,1,-,Axe,Starting skill missing.\n").notes == ()
    with pytest.raises(melee.MeleeError, match="classic cards"):
        load(tmp_path, '<html><div class="classic-card"><div>WS</div><div>4+</div></div></html>', name="gang.html")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as book:
        book.writestr("xl/workbook.xml", '<workbook xmlns="http://purl.oclc.org/ooxml/spreadsheetml/main"/>')
    with pytest.raises(melee.MeleeError, match="Strict Open XML"):
        load(tmp_path, packed.getvalue(), name="gang.xlsx")


def test_what_does_nothing_under_a_rule_is_listed(tmp_path):
    steps.trait("Keen")(lambda blow, situation: blow.replace(S=blow.S + 2))
    (tmp_path / "weapons.csv").write_text('name,S,AP,D,traits\nClaws,S,-,1,"Keen, Disarm, Power, Paired"\n', "utf-8")
    gang = load(tmp_path, f"{HEAD}Ash,4+,3,3,2,4+,1,4+,Claws,\nBo,4+,3,3,2,4+,1,4+,Axe,\n")
    assert gang.notes == ()

    def left_out(rule):
        return melee.duel(gang["Ash"], gang["Bo"].replace(traits=""), steps.ruleset("mine")(rule)).not_modelled

    assert left_out(lambda bout: steps.strike_and_react(bout, bout.active)) == ()
    assert left_out(lambda bout: steps.attack(steps.pool(bout, bout.active))) == ("Disarm",)
    assert left_out(lambda bout: steps.land_hits(bout, bout.active, 2)) == ("Disarm", "Paired", "Power")
    assert left_out(lambda bout: steps.damage(bout, bout.passive, 1)) == ("Disarm", "Keen", "Paired", "Power")


@pytest.mark.parametrize("rules", registry.shipped().values(), ids=str)
def test_a_copy_of_a_shipped_rule_leaves_out_no_more_than_it(folder, rules):
    assert cli("copy", rules.name, "mine").exit_code == 0
    fighters = list(melee.load_fighters(rules.game.name).values())[:6]
    for a, b in zip(fighters, reversed(fighters), strict=True):
        assert melee.duel(a, b, "mine").not_modelled == melee.duel(a, b, rules).not_modelled


def test_the_calculator_keeps_a_stat_called_cost(folder):
    game = (folder / "games" / "hit_pool.py").read_text(encoding="utf-8").replace("normal:", "cost:")
    (folder / "games" / "hit_pool.py").write_text(game.replace("me.normal", "me.cost"), encoding="utf-8")
    table = folder / "games" / "hit_pool.csv"
    table.write_text(table.read_text(encoding="utf-8").replace("normal", "cost"), encoding="utf-8")
    link = service._describe(registry.game("hit-pool"))["link"]
    a, d = (melee.load_fighters("hit-pool")[link[f"{side}.name"]] for side in "ad")
    assert link["a.cost"] == str(a.cost)
    assert f"{melee.duel(a, d).defender_hurt:.1%}" in [*service.answer(link | {"exchanges": "1"})][-1]["html"]
