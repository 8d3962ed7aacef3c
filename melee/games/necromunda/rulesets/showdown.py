"""`showdown`: ComboBreaker's Rule #1. Both roll, each hit strikes or blocks, and all strikes land at the end."""

from melee import steps
from melee.games import necromunda
from melee.games.necromunda import ARTICLE, Arm, Fighter, Weapon, cards
from melee.steps import ATTACKER, DEFENDER, Bout, Side, Step, Values

NO_OR_YES = [False, True]


def to_learn(options: Values) -> list[str]:
    learnt = ["roll together", "unarmed and Unwieldy modifiers", "criticals", "strike or block", "delayed damage"]
    return learnt if options.versatile == "off" else [*learnt, "Versatile"]


def modelled(options: Values) -> list[str]:
    switched_on = {"Versatile": options.versatile != "off", "Bionic Arm": options.bionic_arm}
    return ["Shock", "Step Aside", *(name for name, on in switched_on.items() if on)]


@steps.ruleset(
    "showdown",
    game="necromunda",
    title="Showdown",
    author="ComboBreaker (Gang Showdown), with variants by Willem",
    source=f"Rule #1 of {ARTICLE}",
    evidence="reconstructed from the article's description",
    colour="#CC6677",
    learn=to_learn,
    card=cards.showdown,
    card_traits=cards.showdown_traits,
    options={
        **steps.play_options(),
        "blocks": steps.option(["any", "unspent"], "a block cancels any hit, or only one that is unspent"),
        "critical": steps.option(
            ["auto-wound", "two-wound-rolls"],
            "a critical wounds with no roll or, as in the earlier version, is two hits",
        ),
        "unarmed": steps.option(["to-hit", "strength"], "unarmed dice are at −1 to hit, or at −1 Strength"),
        "bionic_arm": steps.option(NO_OR_YES, "a Bionic Arm lifts the unarmed penalty", learn="Bionic Arm"),
        **necromunda.DUEL_OPTIONS,
        "bulging_biceps": steps.option(NO_OR_YES, "Bulging Biceps lifts Unwieldy's −1 to hit", learn="Bulging Biceps"),
        "versatile": steps.option(
            ["strikes-first", "halts", "off"],
            "a defender that outreaches the charger strikes first, halts the charge, or gains nothing",
        ),
        "versatile_pistols": steps.option(NO_OR_YES, "Sidearms count as Versatile", learn="Versatile pistols"),
        "marksman": steps.option(NO_OR_YES, "a Marksman's Sidearm hits are criticals on a 5 too", learn="Marksman"),
    },
    parts={"order": necromunda.active_first, "critical_on": 6},
    models=modelled,
    leaves_out=lambda options: [] if options.marksman else ["Marksman"],
    rulings=(
        "A block may cancel a strike that is already set aside. Versatile and 7+ rest on Willem's review alone.",
        "Best play assumes an enemy that also plays its best. Of equally good moves it strikes before it blocks.",
        "Step Aside, Counter-attack, Disarm, Entangle's −2 and a Scrap Shield do nothing.",
        "A critical wounds with no roll already, so Shock adds nothing to it.",
        "An improbable hit is a plain hit. Of a two-wound-roll critical, the first hit still counts as a natural 6.",
        "A fighter charged from behind gets no duel: that exchange follows the 2023 rules.",
        "Willem suggests that Marksman widen criticals. We read that as its Sidearm hits on a natural 5.",
        "Willem's longer coup de grâce for Impetuous changes no odds here.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """Rule #1. Both roll at once, then take turns to strike or block with each hit. Strikes land at the end."""
    if necromunda.from_behind(bout):
        return steps.strike_and_react(bout, ATTACKER)
    pools = necromunda.critical_pools(bout, lambda side, weapon: arm(bout, side, weapon))
    if bout.charge and outreaches(bout):
        halts = bout.options.versatile == "halts"
        return steps.in_order(
            steps.say(DEFENDER, "has a Versatile weapon, and strikes first"),
            steps.attack(pools[DEFENDER]),
            None if halts else steps.if_standing(ATTACKER, steps.attack(pools[ATTACKER])),
        )
    any_hit = bout.options.blocks == "any"
    return necromunda.in_turn(
        bout, lambda first: necromunda.strike_or_block(pools, first, delayed=True, block_strikes=any_hit)
    )


def arm(bout: Bout[Fighter], side: Side, weapon: Weapon | None) -> Arm:
    """A weapon, or with None bare hands, as this rule has it."""
    options, skills = bout.options, bout[side].skills
    unwieldy = weapon is not None and "Unwieldy" in weapon.traits
    marksman = weapon is not None and weapon.sidearm and "Marksman" in skills and options.marksman
    clumsy = unwieldy and not ("Bulging Biceps" in skills and options.bulging_biceps)
    bare = weapon is None and not ("Bionic Arm" in skills and options.bionic_arm)

    critical_on = bout.parts.critical_on - 1 if unwieldy or marksman else bout.parts.critical_on
    to_hit = -1 if clumsy or (bare and options.unarmed == "to-hit") else 0
    found = necromunda.critical_arm(bout, side, weapon, critical_on, to_hit)
    if bare and options.unarmed == "strength":
        found = found.stronger(-1)
    if options.critical == "auto-wound":
        return found.with_critical(found.critical.replace(auto_wound=True))
    return found.with_critical(found.critical, found.blow)


def outreaches(bout: Bout[Fighter]) -> bool:
    def versatile(fighter: Fighter) -> bool:
        loaded_pistol = fighter.wields("Sidearm") and not bout.options.empty_pistols
        return fighter.wields("Versatile") or (loaded_pistol and bout.options.versatile_pistols)

    return versatile(bout[DEFENDER]) and not versatile(bout[ATTACKER]) and bout.options.versatile != "off"
