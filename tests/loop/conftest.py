import pytest

from melee import steps


@pytest.fixture
def pair():
    """Two fighters of a game that is small enough to work by hand. By default a die takes a Wound 1 time in 3."""

    @steps.game("cudgels")
    class Fighter:
        A: int = steps.number(1, 9)
        W: int = steps.health(1, 9)

    @steps.ruleset("cudgels", game="cudgels", options={"need": [4, 1, 2, 3, 5, 6]})
    def cudgels(bout):
        """The active fighter rolls to hit, and the other may dodge each hit."""

        def land(hits):
            dodges = steps.successes("Dodge", hits, 5)
            return dodges.then(lambda dodged: steps.damage(bout, bout.passive, hits - dodged))

        to_hit = steps.successes("To hit", bout[bout.active].A, bout.options.need)
        return steps.in_order(steps.acts(bout.active), to_hit.then(land))

    return Fighter(name="Big Ann", A=2, W=1), Fighter(name="Bob", A=1, W=1)
