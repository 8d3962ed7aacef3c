"""Every trait, skill and piece of wargear that we know by name."""


def _names(text: str) -> tuple[str, ...]:
    return tuple(" ".join(name.split()) for name in text.split(","))


TRAITS = _names(
    """Assault Shield, Backstab, Disarm, Energy Shield, Entangle, Master-crafted, Paired, Parry, Phase, Power,
    Pulverise, Rapid Fire (1), Rending, Scrap Shield, Sever, Shock, Shred, Sidearm, Toxin, Unwieldy, Web"""
)
SKILLS = _names(
    """Armourweave, Backstab, Berserker, Bio-booster, Bulging Biceps, Bull Charge, Conversion Field, Counter-attack,
    Crushing Blow, Disarm, Dodge, Fists of Steel, Iron Jaw, Iron Man, Jump Booster, Parry, Poison Blood, Rain of Blows,
    Refractor Field, Scrap Shield, Step Aside, True Grit"""
)
RARE_TRAITS = ("Power Pack",)
RARE_SKILLS = ("Extra Arm", "Reflec shroud", "Third Arm")
"""These are modelled too, but the scorecard does not try them."""

SUITS = {
    **dict.fromkeys(_names("Flak armour, Hardened flak armour, Hazard suit, Gutterforged cloak"), 6),
    **dict.fromkeys(_names("Mesh armour, Layered flak armour, Hardened layered flak armour, Reflec shroud"), 5),
    **dict.fromkeys(_names("Furnace plates, Plate mail"), 5),
    **dict.fromkeys(_names("Light carapace, Archaeo-carapace"), 4),
    "Heavy carapace": 3,
}
"""The save of each suit of armour, from the front. A roster's `save` already holds it."""
UNDERSUITS = _names("Armoured undersuit, Armoured bodyglove")

GUNS = _names(
    """Autogun, Lasgun, Boltgun, Shotgun, Combat Shotgun, Sawn-off Shotgun, Stub Cannon, Long Las, Long Rifle,
    Needle Rifle, Flamer, Grenade Launcher, Meltagun, Plasma Gun, Heavy Stubber, Heavy Bolter, Heavy Flamer,
    Lascannon, Missile Launcher, Multi-melta, Plasma Cannon, Harpoon Launcher, Frag Grenades, Krak Grenades,
    Smoke Grenades, Stun Grenades, Choke Gas Grenades, Scare Gas Grenades, Photon Flash Flares, Blasting Charges,
    Incendiary Charges"""
)
"""Guns and grenades that are neither Melee nor Sidearm."""

IDLE_TRAITS = _names("Melee, Plentiful, Scarce, Limited, Silent, Combi, Drag, Impale, Reckless, Esoteric, Exclusive")
IDLE_SKILLS = GUNS + _names(
    """Nerves of Steel, Spring Up, Unstoppable, Impetuous, Combat Master, Catfall, Clamber, Mighty Leap, Sprint,
    Acrobatic, Somersault, Combat Focus, Walk It Off, Escape Artist, Evade, Infiltrate, Lie Low, Overwatch,
    Commanding Presence, Inspirational, Iron Will, Mentor, Overseer, Regroup, Fast Shot, Gunfighter, Hip Shooting,
    Marksman, Precision Shot, Trick Shot, Ballistics Expert, Connected, Fixer, Medicae, Munitioneer, Savvy Trader,
    Respirator, Filter Plugs, Photo-goggles, Drop Rig, Grapnel Launcher, Grav-chute, Skinblade, Medicae Kit,
    Cameleoline Cloak, Infra-sight, Mono-sight, Telescopic Sight"""
)
"""These have no effect in a duel."""

NOT_MODELLED = {
    "Versatile, Combat Virtuoso": "There are no distances. Only `showdown` has a Versatile rule of its own.",
    "Knockback": "There is no terrain to be pushed into. Bull Charge's Knockback is left out too.",
    "Concussion, Blaze, Ablative Overlay": "Only Wounds and injuries carry over between blows and exchanges.",
    "Unstable": "Ammo is not tracked. Plasma pistols use low power.",
    "Fearsome, Terrifying": "There is no Willpower: the charge always arrives and the fighter always attacks.",
    "Headbutt, Hurl, Magnacles": "These are optional actions with rolls of their own.",
    "Hit and Run, Lightning Reflexes, Displacer Field": "Nobody leaves the fight.",
    "Stimm-slug Stash, Chem-synth": "Doses and Intelligence tests are not tracked.",
    "Servo Harness, Bionic Arm": "They change the profile, so edit the numbers. `showdown` has a Bionic Arm option.",
    "Digi, Scattershot, Rad-phage, Melta, Shield Breaker": "They are rare in melee.",
    "Combat Chems": "It is modelled only with the option `combat_chems`.",
}
"""Why these are reported in place of modelled. Any name that is not in this file is reported too."""
REPORTED = tuple(name for names in NOT_MODELLED for name in _names(names))
