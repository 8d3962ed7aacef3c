"""`mechwarrior-optional`: the five sections of "Optional Melee Rules", on top of our assumed base."""

from melee import steps
from melee.games.mechwarrior import CAVEAT, DETAILS, SECTIONS, TACTICS, Fighter, cards, fight_round
from melee.steps import Bout, Step, Values


def to_learn(options: Values) -> list[str]:
    learnt = {
        "pick a manoeuvre": options.manoeuvres,
        "holds": options.manoeuvres,
        "the fumble tables": options.fumbles,
        "Knockdown on a critical hit": options.criticals,
        "skill for initiative": options.initiative and options.skill_initiative,
        "weapon reach": options.initiative,
        "bare hands against armour": options.armoured_melee,
    }
    return [step for step, in_play in learnt.items() if in_play]


@steps.ruleset(
    "mechwarrior-optional",
    game="mechwarrior",
    title="Optional melee rules",
    author="an unnamed author",
    source='"Optional Melee Rules", unsigned house rules for MechWarrior, 3rd edition',
    evidence="full text, on an assumed base",
    colour="#EE6677",
    caveat=CAVEAT,
    learn=to_learn,
    card=cards.optional,
    card_traits=cards.optional_traits,
    options=SECTIONS | DETAILS,
    parts={"tactics": tuple(TACTICS.items())},
    rulings=(
        "A fighter follows one tactic for the whole fight, and makes a plain attack whenever its manoeuvre can't be "
        "used. It pays for a Wild Swing or a Tackle only if that leaves its Fatigue at most its WIL.",
        "Block, Dodge and All-out Attack last the whole round, even if the fighter falls or loses its turn.",
        "A Tackle causes its Knockdown test only if it hits. Its 2 metre range does nothing in a duel.",
        "A fighter that means to grapple starts unarmed. A Grapple does no damage, and a fighter that is held before "
        "its turn loses its own Grapple.",
        "A held fighter fights as usual. A hold ends in one way: after each round that it began held, the fighter "
        "breaks free if its 2d10 + STR is above the holder's.",
        "A Choke that wounds causes a Knockout test, harder by the number of Chokes rolled in a row, hit or miss, this "
        "one included.",
        "Every turn counts towards the end of blindness, however it is spent.",
        "A dropped or broken weapon stays lost. A gun is fired in a plain attack; in any other manoeuvre it is a club "
        "with AP 0 and 1 die.",
        "Defending means Block or Dodge. A defending fighter rolls only to see if it fumbles, and if both defend "
        "neither rolls.",
        "A fighter that hits itself uses its weapon with no extra dice. A gun's fumble is a misfire: the article says "
        "that certain weapons jam but names none, so jams are left out.",
        "Initiative has no leader's bonus. Anyone held as the round starts makes it a confined space.",
        "Only an unarmed blow can hurt the striker on armour. Clubbing with a gun is not unarmed.",
    ),
)
def exchange(bout: Bout[Fighter]) -> Step[None]:
    """Adds nine manoeuvres, fumbles, Knockdown on criticals, initiative by skill and reach, and sore fists."""
    return fight_round(bout, sections=[name for name in SECTIONS if bout.options[name]])
