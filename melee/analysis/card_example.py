"""Choosing a short told fight that shows a rule at work."""

from melee.analysis import fights
from melee.analysis.play import narrate
from melee.analysis.results import Story
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset
from melee.games.setting_up import not_modelled
from melee.rosters.load import load_fighters

MOST_LINES = 20
_SEEDS = range(1, 25)


def plain_fighters(rules: Ruleset) -> list[Fighter]:
    """The game's roster, beginning with those who are best for learning: armed regulars with few special rules."""

    def unfitness(fighter: Fighter) -> tuple[bool, bool, int, int]:
        left_out = bool(not_modelled(rules, fighter))
        return left_out, fighter.role != "regular", -len(fighter.in_hand), len(fighter.names)

    return sorted(load_fighters(rules.game.name).values(), key=unfitness)


def example(rules: Ruleset, attacker: Fighter, defender: Fighter) -> Story:
    """Of some seeds, the exchange that tells the most kinds of thing and still fits on a card."""

    def merit(story: Story) -> tuple[int, int, int]:
        kinds = {(line.who, line.text.partition(" (")[0]) for line in story.lines}
        return -max(len(story.lines), MOST_LINES), len(kinds), -len(story.lines)

    return max((narrate(attacker, defender, rules, seed=seed) for seed in _SEEDS), key=merit)


def left_out(rules: Ruleset) -> list[str]:
    """What a rule says that it leaves out, and what acts only on a reaction that it lacks."""
    tried = [having for name, having, _ in (rules.game.trials or list)() if name in rules.game.on_a_reaction]
    idle = fights.not_modelled(rules, *tried) if tried else ()
    return list(
        dict.fromkeys([*rules.now(rules.leaves_out), *(name for name in idle if name in rules.game.on_a_reaction)])
    )
