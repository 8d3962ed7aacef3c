"""Reading a link. It holds names and stats, and nothing in it is ever run."""

from dataclasses import dataclass, field, replace

from melee.ask import fights
from melee.calculator.fields import Link, read_fighter, stock, within
from melee.model import registry
from melee.model.profiles import Fighter, Profile
from melee.model.ruleset import Ruleset
from melee.present.link import linked_columns
from melee.present.words import stat_line

_LONGEST_NOTE = 1_000


@dataclass
class Asked:
    link: Link
    """With the usual value of each of the question's fields that it leaves out."""
    notes: list[str] = field(default_factory=list)
    """What the figures don't show of the fighters that have been read."""

    def __post_init__(self) -> None:
        game = self.game = registry.game(self.link.get("game", ""))
        self.attacker, self.defender = self.fighter("a", "Attacker"), self.fighter("d", "Defender")
        every = {rules.name: self._with_options(rules) for rules in registry.rulesets_of(game.name)}
        self.chosen = every[fights.listed(self.link.get("rules") or None, game.name)[0].name]
        """The rule that is told, and explained."""
        self.rulesets = [rules for rules in every.values() if rules.compared or rules is self.chosen]

    def _with_options(self, rules: Ruleset) -> Ruleset:
        typed = within(self.link, f"set({rules.name})")
        return rules.replace(**{rules.option(name).name: value for name, value in typed.items() if value})

    def fighter(self, prefix: str, side: str) -> Fighter:
        """One that differs from the roster's fighter of its name never goes by that name alone."""
        cells = within(self.link, prefix)
        fighter = read_fighter(self.game, cells, side)
        usual = stock(self.game).get(fighter.name)
        changes = [_changes(fighter, usual)]
        for weapon in dict.fromkeys(fighter.weapons):
            if own := _changes(weapon, fighter.armoury.get(weapon.name)):
                changes.append(f"{weapon.name} has {own}")
        if any(changes):
            fighter = replace(fighter, name=f"{fighter.name} (changed)") if usual else fighter
            self.notes.append(f"{fighter.name}: {'. '.join(filter(None, changes))}.")
        if "notes" in cells:
            self.notes.append(f"From a gang file: {cells['notes'][:_LONGEST_NOTE]}")
        if unused := [weapon.name for weapon in fighter.weapons if weapon not in fighter.in_play]:
            self.notes.append(f"{fighter.name} does not fight with: {', '.join(unused)}.")
        self.notes += [f"{fighter.name} starts with {name.replace('_', ' ')} {n}." for name, n in fighter.starts_with]
        self.notes = list(dict.fromkeys(self.notes))
        return fighter


def _changes(profile: Profile, usual: Profile | None) -> str:
    """How it differs from the stock one. With none, all its stats."""
    if usual is None:
        return stat_line(profile)
    now, was = profile.as_row(), usual.as_row()
    shown = {*linked_columns(type(usual)), "weapons"} - {"name"}
    changed = (header for header in now if header in shown and now[header] != was[header])
    return "; ".join(f"{header} {now[header] or 'none'} (was {was[header] or 'none'})" for header in changed)


def title_of(rules: Ruleset) -> str:
    return f"{rules.title} ({rules.settings})" if rules.changed else rules.title
