"""What the charge, the brawl and the loadouts all check."""

from collections.abc import Sequence

from melee.analysis import fights
from melee.analysis.fights import Rules
from melee.engine import MeleeError
from melee.engine.errors import about
from melee.games.cells import OneOf, YesNo
from melee.games.necromunda.fighter import Fighter
from melee.games.ruleset import Ruleset


def necromunda_rules(fighters: Sequence[Fighter], ruleset: Rules | None, subject: str) -> Ruleset:
    """The ruleset, if its game has a rule for this subject."""
    rules = fights.rules_for(fighters[0], fighters[0], ruleset)
    for fighter in fighters[1:]:
        fights.rules_for(fighters[0], fighter, rules)
    if rules.game.name != Fighter.game:
        raise MeleeError(
            f"The game {rules.game.name} has no rule for {subject}. Only {Fighter.game} has. Use melee.duel instead."
        )
    return rules


def rules_for(fighters: Sequence[Fighter], ruleset: Rules | None, subject: str) -> Ruleset:
    """The same, for a subject that begins with a charge."""
    rules = necromunda_rules(fighters, ruleset, subject)
    if not rules.options.charging:
        raise MeleeError(f"{rules.name}: the rule for {subject} begins with a charge. Leave out charging=False.")
    return rules


def one_of(name: str, choices: tuple[str, ...], given: object) -> str:
    with about(name):
        return OneOf(choices).read(given)


def yes_or_no(name: str, given: object) -> bool:
    with about(name):
        return YesNo().read(given)
