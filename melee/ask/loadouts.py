"""The kit that does most in close combat for its price."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from melee.ask import fights, solve
from melee.ask.about import About
from melee.ask.duel import Duel
from melee.ask.fights import Rules
from melee.ask.odds import Odds
from melee.ask.progress import progress
from melee.engine import Exchanges, MeleeError, limits
from melee.engine.errors import about, unknown
from melee.model import registry
from melee.model.cells import key, split
from melee.model.profiles import Fighter, Weapon
from melee.model.ruleset import Ruleset
from melee.model.unlocks import Kit
from melee.rosters.load import usual_weapons

if TYPE_CHECKING:
    import pandas as pd

_TIE = 1e-9
_USUAL: Any = object()


def rulings(kit: Kit) -> tuple[str, ...]:
    return (
        "Only close combat is priced in. A pistol's shooting, and armour's worth against guns, count for nothing here.",
        *kit.rulings,
        "A loadout's edge is the average over the enemies, charging each and charged by each.",
    )


def kit_of(fighter: Fighter) -> Kit:
    game = fights.rules_for([fighter], None).game
    if game.kit is None:
        raise MeleeError(
            f"The game {game.name} has no prices. To give it some, add cost: int = steps.number(0, 500) to its "
            "@steps.weapon class, and a column cost to its table of weapons."
        )
    return game.kit


class Rows(NamedTuple):
    """A table without pandas, which the calculator lacks."""

    rows: list[dict[str, Any]]
    attrs: dict[Any, Any]

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        found = pd.DataFrame(self.rows)
        found.attrs = self.attrs
        return found


def loadouts(
    fighter: Fighter,
    budget: int,
    against: Any,
    ruleset: Rules | None = None,
    allowed: Iterable[str | Weapon] | None = None,
    exchanges: Exchanges = "finish",
    front_only: bool = True,
) -> "pd.DataFrame":
    """The best kit for a `fighter` within a `budget`, cheapest first. Each row beats all that cost no more.

    `against` is a fighter, some fighters, a roster or a path, and `allowed` lists the weapons and armour to choose
    from. `edge` is the mean of `edge_charging` and `edge_charged`, over those enemies, for so many `exchanges` under
    the `ruleset`. Without `front_only`, every legal loadout has a row, and `on_front` marks the best.
    """
    return loadout_rows(fighter, budget, against, ruleset, allowed, exchanges, front_only).table()


@registry.one_question()
def loadout_rows(
    fighter: Fighter,
    budget: int,
    against: Any,
    ruleset: Rules | None,
    allowed: Iterable[str | Weapon] | None,
    exchanges: Exchanges,
    front_only: bool = True,
) -> Rows:
    kit, rules = kit_of(fighter), fights.rules_for([fighter], ruleset)
    budget, exchanges = fights.whole("budget", budget, 0, 10_000), fights.length(exchanges)
    enemies = _enemies(against, fighter)
    with about("allowed"):
        items = allowed_items(fighter, allowed)
    choices = []
    for each in kit.sets(fighter, items, budget):
        choices.append(each)
        advice = "Allow fewer items, lower the budget, or name fewer enemies."
        limits.check(2 * len(enemies) * len(choices), limits.LOADOUTS, "duels (at least)", advice)
    if not choices:
        raise MeleeError(
            f"budget: {budget} buys nothing that {fighter.name} may carry. Raise it, or allow other items."
        )
    choices.sort(key=lambda each: (_cost(each), len(each)))
    rows: list[dict[str, Any]] = []
    fighters, fought, best = [], [], -np.inf
    for each in progress(choices, len(choices), "Loadouts"):
        equipped = kit.equip(fighter, each)
        duels = _duels(equipped, enemies, rules, exchanges, best if front_only else -np.inf)
        if duels:
            weapons, armour = (
                ", ".join(one.name for one in each if isinstance(one, Weapon) == it) for it in (True, False)
            )
            named = {"ruleset": rules.name, "cost": _cost(each), "weapons": weapons, "armour": armour}
            rows.append(named | _edges(duels))
            fighters.append(equipped)
            fought.append(duels)
            best = max(best, rows[-1]["edge"])
    on_front = _front([row["cost"] for row in rows], [row["edge"] for row in rows])
    shown = [at for at in range(len(rows)) if on_front[at] or not front_only]
    return Rows(
        [rows[at] | {"on_front": on_front[at], **_remarks(fought[at]), "fighter": fighters[at]} for at in shown],
        _notes([rules], [odds for at in shown for odds in fought[at]], kit),
    )


def by_item(
    fighter: Fighter,
    against: Any,
    rulesets: Rules | Iterable[Rules] | None = None,
    allowed: Iterable[str | Weapon] | None = None,
    exchanges: Exchanges = "finish",
    beside: str | Weapon | None = _USUAL,
) -> "pd.DataFrame":
    """A row for each ruleset and item, cheapest first, when the fighter has only that and the weapon `beside` it.

    `gain` is the edge that the item adds. `worth` is that gain as a price, at the rate that makes all the items
    together worth what they cost under that ruleset. The weapon beside it lets a second weapon's extra die count: in
    Necromunda it is a stub gun. Where a fighter must have a weapon and none is beside it, the gain is over the
    cheapest, which is taken to be worth its price. The other arguments are as for `loadouts`.
    """
    return item_rows(fighter, against, rulesets, allowed, exchanges, beside).table()


@registry.one_question()
def item_rows(
    fighter: Fighter,
    against: Any,
    rulesets: Rules | Iterable[Rules] | None,
    allowed: Iterable[str | Weapon] | None,
    exchanges: Exchanges,
    beside: str | Weapon | None = _USUAL,
) -> Rows:
    kit, chosen = kit_of(fighter), fights.listed_for([fighter], rulesets)
    enemies, exchanges = _enemies(against, fighter), fights.length(exchanges)
    with about("allowed"):
        items = sorted(allowed_items(fighter, allowed), key=lambda item: item.cost)
    with about("beside"):
        beside = kit.beside if beside is _USUAL else beside
        kept = allowed_items(fighter, [beside]) if beside else []
        if not all(isinstance(each, Weapon) for each in kept):
            raise MeleeError(f"{beside} is no weapon. Name one, or give None.")
    cheapest = [] if kept else [each for each in items if isinstance(each, Weapon)][: fighter.carried().least]
    # A weapon takes the place of the cheapest. Anything else comes on top.
    replaced = [cheapest[:1] if isinstance(item, Weapon) else [] for item in items]
    sets = [[item, *kept, *cheapest[len(old) :]] for item, old in zip(items, replaced, strict=True)]
    equipped = [kit.equip(fighter, each) for each in (kept + cheapest, *sets)]
    rows, fought = [], []
    for name, rules in progress(zip(fights.row_names(chosen), chosen, strict=True), len(chosen), "Prices"):
        bare, *duels = (_duels(each, enemies, rules, exchanges, -np.inf) for each in equipped)
        gains = [_edges(each)["edge"] - _edges(bare)["edge"] for each in duels]
        rate = (_cost(items) - sum(map(_cost, replaced))) / sum(gains) if sum(gains) > _TIE else 0.0
        for item, old, each, gain in zip(items, replaced, duels, gains, strict=True):
            row = {
                "ruleset": name,
                "item": item.name,
                "cost": item.cost,
                "gain": gain,
                "worth": _cost(old) + gain * rate,
            }
            rows.append(row | _edges(each) | _remarks(each) | {"exact": all(odds.exact for odds in bare + each)})
        fought += [odds for each in (bare, *duels) for odds in each]
    return Rows(rows, _notes(chosen, fought, kit))


def _cost(items: Sequence[Any]) -> int:
    return sum(item.cost for item in items)


def _enemies(against: Any, fighter: Fighter) -> list[Any]:
    with about("against"):
        return fights.everyone(against, fighter.game)


def allowed_items(fighter: Fighter, allowed: Iterable[str | Weapon] | str | None = None) -> list[Any]:
    """The weapons and armour of these names, each with its price. With none `allowed`, the game's usual ones."""
    kit, usual = kit_of(fighter), usual_weapons(fighter.game)
    others = {key(name): each for name, each in kit.other_items().items()}
    listed = split(allowed) if isinstance(allowed, str) or not isinstance(allowed, Iterable) else allowed
    found = []
    for given in kit.usual(fighter) if allowed is None else listed:
        item: Any = given
        if not hasattr(given, "cost"):
            item = fighter.armoury.get(str(given)) or usual.get(str(given)) or others.get(key(given))
        if item is None:
            known = dict.fromkeys([*fighter.armoury, *usual, *kit.other_items()])
            raise MeleeError(unknown("weapon or armour", given, known))
        if item.cost is None:
            advice = "Add the column cost to its row" if isinstance(item, Weapon) else "Allow other armour"
            raise MeleeError(f"{item.name} has no cost. {advice}, or leave it out of the list.")
        found.append(item)
    return list(dict.fromkeys(found))


def _notes(rulesets: list[Ruleset], duels: list[Odds], kit: Kit) -> dict[Any, Any]:
    named = fights.by_row_name(rulesets)
    left_out = {
        name: [missing for odds in duels if odds.ruleset == rules for missing in odds.not_modelled]
        for name, rules in named.items()
    }
    return About(named, (each for odds in duels for each in odds.fighters), left_out).attrs(rulings=rulings(kit))


def _duels(fighter: Fighter, enemies: list[Any], rules: Ruleset, exchanges: Exchanges, to_beat: float) -> list[Odds]:
    """Charged by each enemy, and then charging each. None at all, once even sure wins could not beat that edge."""
    found: list[Odds] = []
    at_most = 1.0
    for charging, enemy in product((False, True), enemies):
        a, b = (fighter, enemy) if charging else (enemy, fighter)
        found.append(solve.solve(Duel(a, b, rules, exchanges), detail=False))
        at_most -= (1 - (found[-1].edge if charging else -found[-1].edge)) / (2 * len(enemies))
        if at_most <= to_beat + _TIE:
            return []
    return found


def _edges(duels: list[Odds]) -> dict[str, float]:
    by_enemy, charging = np.reshape([odds.edge for odds in duels], (2, -1)).mean(axis=1).tolist()
    return {"edge": (charging - by_enemy) / 2, "edge_charging": charging, "edge_charged": -by_enemy}


def _remarks(duels: list[Odds]) -> dict[str, Any]:
    missing = sorted({name for odds in duels for name in odds.not_modelled})
    return {"not_modelled": ", ".join(missing), "exact": all(odds.exact for odds in duels)}


def _front(costs: list[int], edges: list[float]) -> list[bool]:
    """For rows in order of cost: the first best of each cost, if it beats all that are cheaper."""
    front: list[int] = []
    for at, (cost, edge) in enumerate(zip(costs, edges, strict=True)):
        if not front or edge > edges[front[-1]] + _TIE:
            if front and costs[front[-1]] == cost:
                front.pop()
            front.append(at)
    return [at in front for at in range(len(costs))]
