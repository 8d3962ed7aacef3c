"""Every rule acts in every ruleset, or a ruling says why not, or the result reports it."""

import pytest
from games.necromunda_rig import ALL, HALF, about, blade, dummy, fight, fighter, pistol, unarmed

import melee
from melee.games.necromunda import names

ENEMY = fighter(blade(S=4), blade(name="Knife", AP=-2), save=4)


def bearer(*weapons, skills=""):
    return fighter(*weapons, A=2, skills=skills)


def trial(kind, name):
    """A fighter with the rule and one without, armed so that it can matter."""
    if name == "Sidearm":  # Bull Charge tells a Sidearm from a blade even where the hits alternate
        return [bearer(weapon, blade(), skills="Bull Charge") for weapon in (pistol(), blade())]
    if kind == "trait":
        return [bearer(blade(traits, AP=-1, accuracy=1), pistol()) for traits in (name, "")]
    if name == "Fists of Steel":
        return unarmed(skills=name), unarmed()
    weapon = {"Poison Blood": blade("Toxin"), "Bulging Biceps": blade("Unwieldy")}.get(name, blade())
    return [bearer(weapon, pistol(), skills=skills) for skills in (name, "")]


def results(one, ruleset, rule):
    options = {"from_behind": rule == "Backstab", "combat_chems": True, "charge_bonus": 1}
    exchanges = 3 if rule == "Rain of Blows" else 1
    if (rule, ruleset) == ("Shock", "showdown"):
        options["critical"] = "two-wound-rolls"  # the usual critical wounds with no roll already
    found = []
    for pair in ((one, ENEMY), (ENEMY, one)):
        ends = fight(*pair, ruleset, exchanges, **options).ends
        found.append({end: round(chance, 11) for end, chance in ends.items()})
    return found


MODELLED = [*(("trait", name) for name in names.TRAITS), *(("skill", name) for name in (*names.SKILLS, "Combat Chems"))]


@pytest.mark.parametrize("ruleset", ALL)
@pytest.mark.parametrize(("kind", "name"), MODELLED)
def test_a_rule_acts_or_a_ruling_says_that_it_does_not(kind, name, ruleset):
    with_it, without = trial(kind, name)
    left_out = fight(with_it, ENEMY, ruleset, combat_chems=True).not_modelled
    assert left_out == ()
    if results(with_it, ruleset, name) == results(without, ruleset, name):
        assert any(name in ruling and "nothing" in ruling for ruling in melee.ruleset(ruleset).rulings)


IDLE = fighter(
    blade("Melee, Plentiful, Scarce, Limited, Silent, Combi, Drag, Impale, Reckless, Esoteric, Exclusive"),
    skills="""Nerves of Steel, Spring Up, Unstoppable, Impetuous, Combat Master, Catfall, Clamber, Mighty Leap, Sprint
    Acrobatic, Somersault, Combat Focus, Walk It Off, Escape Artist, Evade, Infiltrate, Lie Low, Overwatch
    Commanding Presence, Inspirational, Iron Will, Mentor, Overseer, Regroup
    Fast Shot, Gunfighter, Hip Shooting, Marksman, Precision Shot, Trick Shot""",
)
LADEN = fighter(
    skills="""Ballistics Expert, Connected, Fixer, Medicae, Munitioneer, Savvy Trader, Respirator, Filter Plugs
    Photo-goggles, Drop Rig, Grapnel Launcher, Grav-chute, Skinblade, Medicae Kit, Cameleoline Cloak, Infra-sight
    Frag grenades, Lasgun"""
)


@pytest.mark.parametrize("ruleset", ALL)
def test_what_has_no_effect_in_a_duel_is_not_reported(ruleset):
    odds = fight(IDLE, LADEN, ruleset)
    assert odds.not_modelled == (("Marksman",) if ruleset == "showdown" else ())  # Willem gives it a use there
    assert odds.ends == pytest.approx(fight(fighter(), fighter(), ruleset).ends)


NO_MATTER = "Combat Virtuoso, Fearsome, Headbutt, Hurl, Magnacles, Hit and Run, Lightning Reflexes"
TRAITS = "Concussion, Blaze, Unstable, Digi, Scattershot, Rad-phage, Melta, Shield Breaker, Devastating 2"
SKILLS = "Terrifying, Displacer Field, Stimm-slug Stash, Chem-synth, Frenzon, Servo Harness, Bionic Arm, Combat Chems"


@pytest.mark.parametrize("ruleset", ALL)
def test_the_rest_is_reported_and_changes_nothing(ruleset):
    a, b = fighter(blade(f"{TRAITS}, Rapid Fire (2), Knockback")), fighter(skills=f"{SKILLS}, {NO_MATTER}")
    odds = fight(a, b, ruleset)
    assert set(odds.not_modelled) == {*TRAITS.split(", "), "Rapid Fire (2)", *SKILLS.split(", ")}
    assert odds.ends == pytest.approx(fight(fighter(), fighter(), ruleset).ends)
    for shown in (odds, melee.narrate(a, b, ruleset), melee.simulate(a, b, ruleset, trials=1)):
        assert "Devastating 2" in repr(shown)


@pytest.mark.parametrize("ruleset", ALL)
def test_versatile_is_reported_only_for_a_charge_that_could_use_it(ruleset):
    assert fight(dummy(), dummy("Versatile"), ruleset).not_modelled == ()
    runner = dummy("Versatile").replace(M=5)
    assert melee.charge(runner, runner, ruleset, 5).not_modelled == ("Versatile",)


def test_showdowns_options_decide_what_is_reported():
    both = fighter(blade("Versatile"), skills="Bionic Arm")
    assert fight(both, both, "showdown", bionic_arm=True).not_modelled == ()
    assert fight(both, both, "showdown", versatile="off").not_modelled == ("Bionic Arm",)


def test_a_rule_in_the_wrong_column_is_reported():
    muddled = fighter(blade("Dodge, Combat Chems, Bionic Arm"), skills="Rending, Versatile, Energy Shield")
    odds = fight(muddled, dummy(), "showdown", bionic_arm=True, combat_chems=True)
    assert odds.not_modelled == ("Bionic Arm", "Combat Chems", "Dodge", "Energy Shield", "Rending")


@pytest.mark.parametrize(
    ("armour", "save"),
    [
        *((name, 6) for name in ("Flak armour", "Hardened flak armour", "Hazard suit", "Gutterforged cloak")),
        *((name, 5) for name in ("Mesh armour", "Layered flak armour", "Hardened layered flak armour")),
        *((name, 5) for name in ("Reflec shroud", "Furnace plates", "Plate mail")),
        ("Light carapace", 4),
        ("Archaeo-carapace", 4),
        ("Heavy carapace", 3),
        ("Armoured undersuit", 6),
        ("Armoured bodyglove", 6),
        ("Armoured undersuit, Armoured bodyglove", 6),
        ("Mesh armour, Armoured undersuit", 4),
        ("Armourweave, Armoured undersuit", 4),
        ("Flak armour, Light carapace", 4),
    ],
)
def test_armour_is_reported_unless_the_save_holds_it(armour, save):
    held = fight(fighter(), dummy(skills=armour, save=save), "necromunda-2023")
    assert (held.not_modelled, held.defender_hurt) == ((), about(HALF * HALF * (save - 1) / 6))
    assert (
        armour.split(", ")[-1] in fight(fighter(), dummy(skills=armour, save=save + 1), "necromunda-2023").not_modelled
    )


def test_showdown_says_that_shock_does_nothing():
    assert fight(fighter(blade("Shock")), fighter(), "showdown").ends == fight(fighter(), fighter(), "showdown").ends
    assert any("Shock" in ruling and "nothing" in ruling for ruling in melee.ruleset("showdown").rulings)
