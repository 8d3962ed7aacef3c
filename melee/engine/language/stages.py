"""One stage of an exchange that is written `in_stages`."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from melee.engine.language.steps import Step


@dataclass(frozen=True, eq=False)
class Stage:
    """Look at both fighters, roll, and change each. Each pair holds the attacker's, then the defender's.

    The dice are worked out once for each pair of views, and each change once for each condition. Only array look-ups
    are left for each pair of conditions, so the less that `sees` gives away, the faster the solve.
    """

    sees: tuple[Callable[[Any], Hashable], Callable[[Any], Hashable]]
    """What the rule needs to know of a fighter."""
    rule: Callable[[Any, Any], Any]
    """Takes the two views. It is a dice step that gives the two changes."""
    applies: tuple[Callable[[Any, Any], Hashable], Callable[[Any, Any], Hashable]]
    """Takes a fighter's condition and its change, and gives its new condition."""

    def __call__(self, pair: tuple[Any, Any]) -> Any:
        """The dice step from one pair of conditions to the next."""

        def changed(changes: tuple[Any, Any]) -> tuple[Any, Any]:
            return self.applies[0](pair[0], changes[0]), self.applies[1](pair[1], changes[1])

        rolled = self.rule(self.sees[0](pair[0]), self.sees[1](pair[1]))
        return rolled.then(changed) if isinstance(rolled, Step) else changed(rolled)

    @staticmethod
    def of(stage: Callable[[Any], Any]) -> "Stage":
        """A plain function from pair to pair is a stage that sees everything."""
        if isinstance(stage, Stage):
            return stage
        return Stage((lambda whole: whole,) * 2, lambda *pair: stage(pair), (lambda _, new: new,) * 2)
