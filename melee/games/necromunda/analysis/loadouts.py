"""The weapons and armour that do most in close combat for their price."""

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from melee.analysis import fights
from melee.analysis.duel import exact_or_estimated
from melee.analysis.fights import Rules
from melee.analysis.progress import progress
from melee.analysis.results import Odds
from melee.engine import Exchanges, MeleeError, limits
from melee.engine.errors import about, unknown
from melee.games import profiles
from melee.games.cells import key, split
from melee.games.necromunda import kit, names
from melee.games.necromunda.analysis import asking
from melee.games.necromunda.armour import ARMOUR, Armour
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.games.ruleset import Ruleset
from melee.rosters.load import load_fighters

if TYPE_CHECKING:
    import pandas as pd

COMMON_KIT = tuple(row["name"] for row in names.table("common-kit"))
"""What is allowed unless told: our choice of items that are not peculiar to one house."""
RULINGS = (
    "Only close combat is priced in. A pistol's shooting, and armour's worth against guns, count for nothing here.",
    "A loadout takes the place of all the fighter's weapons and armour, and its skills and other wargear stay. It has "
    "up to two weapons in hand (a Paired or Unwieldy one alone), up to two with a Power Pack, one suit and one "
    "undersuit. Prices are list prices. House lists and rarity are not checked.",
    "A loadout's edge is the average over the enemies, charging each and charged by each.",
)
_SUBJECT = "buying kit"
_TIE = 1e-9


class Loadout(NamedTuple):
    cost: int
    weapons: tuple[Weapon, ...]
    armour: tuple[str, ...]


def loadouts(
    fighter: Fighter,
    budget: int,
    against: Any,
    ruleset: Rules | None = None,
    allowed: Iterable[str | Weapon] | None = None,
    exchanges: Exchanges = "finish",
    front_only: bool = True,
) -> "pd.DataFrame":
    """The best weapons and armour for a `budget` in credits, cheapest first. Each row beats all that cost no more.

    `against` is a fighter, some fighters, a roster or a path, and `allowed` lists the weapons and armour to choose
    from. `edge` is the mean of `edge_charging` and `edge_charged`, over those enemies. Without `front_only`, every
    legal loadout has a row, and `on_front` marks the best.
    """
    import pandas as pd

    rules = asking.necromunda_rules([fighter], ruleset, _SUBJECT)
    budget, exchanges = fights.whole("budget", budget, 0, 10_000), fights.length(exchanges)
    enemies = _enemies(against)
    with about("allowed"):
        items = allowed_items(fighter, allowed)
    choices = []
    for each in _legal(fighter, items, budget):
        choices.append(each)
        advice = "Allow fewer items, lower the budget, or name fewer enemies."
        limits.check(2 * len(enemies) * len(choices), limits.LOADOUTS, "duels (at least)", advice)
    choices.sort(key=lambda each: (each.cost, len(each.weapons) + len(each.armour)))

    rows, fought, best = [], [], -np.inf
    for each in progress(choices, len(choices), "Loadouts"):
        equipped = kit.equip(fighter, each.weapons, each.armour)
        duels = _duels(equipped, enemies, rules, exchanges, best if front_only else -np.inf)
        if duels:
            named = {"weapons": ", ".join(weapon.name for weapon in each.weapons), "armour": ", ".join(each.armour)}
            rows.append({"ruleset": rules.name, "cost": each.cost, **named, **_figures(duels), "fighter": equipped})
            fought.append(duels)
            best = max(best, rows[-1]["edge"])
    table = pd.DataFrame(rows)
    table.insert(
        table.columns.get_loc("not_modelled"), "on_front", _front(table["cost"].tolist(), table["edge"].tolist())
    )
    if front_only:
        table = table[table["on_front"]]
    table.attrs = _notes([rules], [odds for at in table.index for odds in fought[at]])
    return table.reset_index(drop=True)


def by_item(
    fighter: Fighter,
    against: Any,
    rulesets: Rules | Iterable[Rules] | None = None,
    allowed: Iterable[str | Weapon] | None = None,
    exchanges: Exchanges = "finish",
    beside: str | Weapon | None = "Stub gun",
) -> "pd.DataFrame":
    """A row for each ruleset and item, cheapest first, when the fighter has only that and the weapon `beside` it.

    `gain` is the edge that the item adds. `worth` is that gain in credits, at the rate that makes all the items
    together worth what they cost under that ruleset. The weapon beside it lets a second weapon's extra die count.
    """
    import pandas as pd

    chosen = fights.listed(rulesets, asking.necromunda_rules([fighter], None, _SUBJECT).game.name)
    enemies, exchanges = _enemies(against), fights.length(exchanges)
    with about("allowed"):
        items: list[Any] = sorted(allowed_items(fighter, allowed), key=lambda item: item.cost or 0)
    with about("beside"):
        kept: list[Any] = allowed_items(fighter, [beside]) if beside else []
        if not all(isinstance(each, Weapon) for each in kept):
            raise MeleeError(f"{beside} is no weapon. Name one, or give None.")
    equipped = [kit.equip(fighter, kept)]
    for item in items:
        weapons, armour = ([item, *kept], []) if isinstance(item, Weapon) else (kept, [item.name])
        equipped.append(kit.equip(fighter, weapons, armour))

    rows, fought = [], []
    for name, rules in progress(zip(fights.row_names(chosen), chosen, strict=True), len(chosen), "Prices"):
        duels = [_duels(each, enemies, rules, exchanges, -np.inf) for each in equipped]
        bare, *figures = map(_figures, duels)
        gains = [each["edge"] - bare["edge"] for each in figures]
        rate = sum(item.cost for item in items) / sum(gains) if sum(gains) > _TIE else 0.0
        for item, each, gain in zip(items, figures, gains, strict=True):
            row = {"ruleset": name, "item": item.name, "cost": item.cost, "gain": gain, "worth": gain * rate}
            rows.append(row | each | {"exact": each["exact"] and bare["exact"]})
        fought += [odds for each in duels for odds in each]
    table = pd.DataFrame(rows)
    table.attrs = _notes(chosen, fought)
    return table


def _enemies(against: Any) -> list[Any]:
    with about("against"):
        given = [against] if isinstance(against, profiles.Fighter) else against
        return list(fights.roster_of(given, Fighter.game).values())


def _notes(rulesets: list[Ruleset], duels: list[Odds]) -> dict[Any, Any]:
    return {
        "rulesets": fights.labels(rulesets),
        "not_modelled": sorted({name for odds in duels for name in odds.not_modelled}),
        "caveats": list(dict.fromkeys(rules.caveat for rules in rulesets if rules.caveat)),
        "rulings": list(RULINGS),
    }


def allowed_items(fighter: Fighter, allowed: Iterable[str | Weapon] | str | None = None) -> list[Weapon | Armour]:
    """Each with its price. A weapon's name is looked up in the fighter's own roster first."""
    shipped = next(iter(load_fighters(Fighter.game).values())).armoury
    armour = {key(name): each for name, each in ARMOUR.items()}
    listed = split(allowed) if isinstance(allowed, str) or not isinstance(allowed, Iterable) else allowed
    found = []
    item: Weapon | Armour | None
    for given in COMMON_KIT if allowed is None else listed:
        if isinstance(given, Weapon | Armour):
            item = given
        else:
            item = fighter.armoury.get(given) or shipped.get(given) or armour.get(key(given))
        if item is None:
            raise MeleeError(unknown("weapon or armour", given, dict.fromkeys([*fighter.armoury, *shipped, *ARMOUR])))
        if item.cost is None:
            advice = "Add the column cost to its row" if isinstance(item, Weapon) else "Allow other armour"
            raise MeleeError(f"{item.name} has no cost. {advice}, or leave it out of the list.")
        found.append(item)
    return list(dict.fromkeys(found))


def _legal(fighter: Fighter, items: list[Weapon | Armour], budget: int) -> Iterator[Loadout]:
    weapons = [item for item in items if isinstance(item, Weapon) and not item.shoots_only]
    packs = [weapon for weapon in weapons if "Power Pack" in weapon.traits]
    held = [weapon for weapon in weapons if weapon not in packs]
    armour = [item for item in items if isinstance(item, Armour)]
    suits, undersuits = ([(), *((each,) for each in armour if each.undersuit == under)] for under in (False, True))

    def affordable(sets: Iterable[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        return [each for each in sets if sum(item.cost for item in each) <= budget]

    hands = affordable(each for number in range(3) for each in product(held, repeat=number))  # their order matters
    hands = [each for each in hands if len(fighter.replace(weapons=each).in_hand) == len(each)]
    spare = affordable(each for number in range(3) for each in combinations_with_replacement(packs, number))
    worn = affordable(suit + undersuit for suit, undersuit in product(suits, undersuits))
    for hand, pack, clothes in product(hands, spare, worn):
        cost = sum(item.cost for item in hand + pack + clothes)
        if cost <= budget:
            yield Loadout(cost, hand + pack, tuple(each.name for each in clothes))


def _duels(fighter: Fighter, enemies: list[Any], rules: Ruleset, exchanges: Exchanges, to_beat: float) -> list[Odds]:
    """Charged by each enemy, and then charging each. None at all, once even sure wins could not beat that edge."""
    found: list[Odds] = []
    at_most = 1.0
    for charging, enemy in product((False, True), enemies):
        a, b = (fighter, enemy) if charging else (enemy, fighter)
        found.append(exact_or_estimated(a, b, rules, exchanges))
        at_most -= (1 - (found[-1].edge if charging else -found[-1].edge)) / (2 * len(enemies))
        if at_most <= to_beat + _TIE:
            return []
    return found


def _figures(duels: list[Odds]) -> dict[str, Any]:
    by_enemy, charging = np.reshape([odds.edge for odds in duels], (2, -1)).mean(axis=1)
    return {
        "edge": (charging - by_enemy) / 2,
        "edge_charging": charging,
        "edge_charged": -by_enemy,
        "not_modelled": ", ".join(sorted({name for odds in duels for name in odds.not_modelled})),
        "exact": all(odds.exact for odds in duels),
    }


def _front(costs: list[int], edges: list[float]) -> list[bool]:
    """For rows in order of cost: the first best of each cost, if it beats all that are cheaper."""
    front: list[int] = []
    for at, (cost, edge) in enumerate(zip(costs, edges, strict=True)):
        if not front or edge > edges[front[-1]] + _TIE:
            if front and costs[front[-1]] == cost:
                front.pop()
            front.append(at)
    return [at in front for at in range(len(costs))]
