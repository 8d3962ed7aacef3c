"""How Space Hulk dice are built. The expected dice are the article's, and the odds are worked by hand."""

import pytest

import melee

MODELS = melee.load_fighters("space-hulk")
STEALER, CLAWS = MODELS["Purestrain Genestealer"], MODELS["Terminator with lightning claws"]

# A score of s beats a Genestealer if its three dice are all under s: (s − 1)³ ways in 216, up to all 216.
# The highest of two dice is 1 to 6 in 1, 3, 5, 7, 9, 11 ways; of three, in 1, 7, 19, 37, 61, 91.
KILLS_A_GENESTEALER = {
    "1d6−2": (1 + 8 + 27) / 6**4,
    "1d6−1": (1 + 8 + 27 + 64) / 6**4,
    "1d6": (1 + 8 + 27 + 64 + 125) / 6**4,
    "1d6+1": (1 + 8 + 27 + 64 + 125 + 216) / 6**4,
    "1d6+2": (8 + 27 + 64 + 125 + 216 + 216) / 6**4,
    "2d6+2": (1 * 8 + 3 * 27 + 5 * 64 + 7 * 125 + (9 + 11) * 216) / 6**5,
    "3d6": (7 * 1 + 19 * 8 + 37 * 27 + 61 * 64 + 91 * 125) / 6**6,
}
# After the base: seniority, each weapon, then the ladder.
EXAMPLES = {
    "Genestealer Hybrid": "1d6−2 1d6−2",
    "Brood Brother": "1d6−2 1d6−2",
    "Tactical Marine": "1d6−2 1d6−2",
    "Tactical Sergeant": "1d6−1 1d6−1",
    "Hybrid with pistol": "1d6−2 1d6−1 1d6−1",
    "Hybrid with close combat weapon": "1d6−2 1d6−1 1d6−1",
    "Assault Marine": "1d6−2 1d6−1 1d6 1d6",
    "Hybrid with power sword": "1d6−2 1d6 1d6",
    "Terminator": "1d6−2 1d6 1d6",
    "Tactical Sergeant with power sword": "1d6−1 1d6+1 1d6+1",
    "Terminator Sergeant with power sword": "1d6−1 1d6+1 1d6+1",
    "Marine with power sword and pistol": "1d6−2 1d6 1d6+1 1d6+1",
    "Terminator with thunder hammer": "1d6−2 1d6+1 1d6+2 1d6+2",
    "Terminator with lightning claws": "1d6−2 1d6+4 2d6+2",
    "Purestrain Genestealer": "1d6−2 1d6+4 2d6+2 3d6",
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_of_the_article(name):
    steps = EXAMPLES[name].split()
    assert [str(stage.dice) for stage in MODELS[name].explain().steps] == ["1d6−2", *steps]
    assert str(MODELS[name].explain("space-hulk-1e").dice) == steps[-1]
    for rules in ("space-hulk-xt", "space-hulk-1e"):
        assert melee.duel(MODELS[name], STEALER, rules).attacker_wins == pytest.approx(KILLS_A_GENESTEALER[steps[-1]])


@pytest.mark.parametrize(
    ("bonus", "count", "trained", "ferocious"),
    [
        (1, 2, "1d6+1", "1d6+1"),
        (2, 2, "1d6+2", "2d6"),
        (3, 2, "2d6+1", "2d6+1"),
        (4, 2, "2d6+2", "3d6"),
        (5, 2, "2d6+3", "3d6+1"),
        (5, 3, "3d6+1", "3d6+1"),
        (6, 4, "3d6+2", "4d6"),
        (4, 1, "1d6+4", "1d6+4"),
    ],
)
def test_trades_on_each_rung(bonus, count, trained, ferocious):
    model = CLAWS.replace(bonus_xt=bonus + 2, count=count)
    assert str(model.explain().dice) == trained
    assert str(model.replace(style="ferocious").explain().dice) == ferocious


def test_the_charge_bonus_buys_no_dice_and_the_ladder_can_be_left_out():
    # 3d6+2 against 3d6, not 4d6.
    charging = melee.duel(STEALER, STEALER, melee.ruleset("space-hulk-xt", charge_bonus=2))
    assert charging.attacker_wins == pytest.approx((8 + 7 * 27 + 19 * 64 + 37 * 125 + (61 + 91) * 216) / 6**6)
    assert str(STEALER.explain(melee.ruleset("space-hulk-xt", ladder=False)).dice) == "1d6+4"


def test_the_explanation_says_why_and_what_is_left_out():
    hammer = repr(MODELS["Terminator Sergeant with thunder hammer"].explain())
    for words in ("A sergeant adds 1", "extra dice need two weapons", "no use for: Block", "rear, it has 1d6+1"):
        assert words in hammer
    assert "keeps a bonus, and a die would take all of it" in repr(CLAWS.replace(bonus_xt=4).explain())
    assert "It also has: psi" in repr(MODELS["Terminator Librarian"].explain("space-hulk-3e"))
    odd = CLAWS.replace(name="<script>", traits="Acid").explain()
    assert "Not modelled: Acid" in repr(odd)
    assert "&lt;script&gt;" in odd._repr_html_() and "<script>" not in odd._repr_html_()
    with pytest.raises(melee.MeleeError, match="space-hulk-xt"):
        CLAWS.explain("batches")


def test_a_designer_adds_a_weapon_and_models_in_csv(tmp_path):
    weapons = "name,count,dice,bonus_1e,bonus_3e,bonus_xt,traits\nRelic blade,1,0,3,3,3,Rending\n"
    fighters = """name,dice,rank,style,weapons
Captain,1,Character,trained,"Relic blade, Power fist"
Cultist,1,0,ferocious,Pistol
Corporal,1,1,trained,
"""
    (tmp_path / "weapons.csv").write_text(weapons, encoding="utf-8")
    (tmp_path / "fighters.csv").write_text(fighters, encoding="utf-8")
    mine = melee.load_fighters("space-hulk", tmp_path)
    assert [model.role for model in mine.values()] == ["specialist", "novice", "regular"]
    assert str(mine["Captain"].explain().dice) == "2d6+3"  # −2 + 2 + 3 + 2 = +5, and one trade
    odds = melee.duel(mine["Captain"], STEALER, "space-hulk-xt")
    assert odds.attacker_wins == pytest.approx((1 * 27 + 3 * 64 + 5 * 125 + (7 + 9 + 11) * 216) / 6**5)
    assert odds.not_modelled == ("Rending",)


def test_bad_cells_say_what_to_type(tmp_path):
    (tmp_path / "fighters.csv").write_text("name,dice,rank,style,weapons\nX,1,boss,ferocius,\n", encoding="utf-8")
    with pytest.raises(melee.MeleeError, match=r'(?s)sergeant is 1.*Did you mean "ferocious"'):
        melee.load_fighters("space-hulk", tmp_path)


def test_too_many_dice_are_refused():
    with pytest.raises(melee.MeleeError, match="Too many dice for Purestrain Genestealer: 23"):
        melee.duel(
            STEALER.replace(A=12, WS=6, bonus_xt=12, weapons="Rending claws, Rending claws"), CLAWS, "space-hulk-xt"
        )
