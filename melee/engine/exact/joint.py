"""The *joint* distribution of the two fighters' conditions.

As an array it is by lane, start, attacker's condition and defender's condition. With lanes or many starts it pays to
keep it as a `Product` instead: within one branch of a rule, the two fighters' conditions are independent.
"""

from collections.abc import Sequence

import numpy as np

from melee.engine import lanes
from melee.engine.exact.matrices import Array, joined

_TERMS = 200  # with more, an array is cheaper


class Product:
    """A sum of terms, each a product of one matrix for each fighter. The starts are all pairs of the matrices' rows.

    A *block* holds some terms: for each side an array by lane, term, start and condition.
    """

    __slots__ = ("blocks",)
    __array_ufunc__ = None

    def __init__(self, *blocks: Sequence[Array]) -> None:
        self.blocks = blocks

    def __add__(self, other: "Joint") -> "Joint":
        if not isinstance(other, Product):
            return dense(self) + other
        both = Product(*self.blocks, *other.blocks)
        return both if sum(a.shape[-3] for a, _ in both.blocks) <= _TERMS else dense(both)

    __radd__ = __add__

    @property
    def sides(self) -> Sequence[Array]:
        """All the terms as one block, less those that are 0."""
        if len(self.blocks) > 1:
            blocks = [block for block in self.blocks if all(map(np.count_nonzero, block))] or self.blocks[:1]
            self.blocks = ([joined(side, -3) for side in zip(*blocks, strict=True)],)
        return self.blocks[0]

    def with_side(self, side: int, new: Array) -> "Product":
        a, b = self.sides
        return Product((a, new) if side else (new, b))


Joint = Array | Product


def dense(joint: Joint) -> Array:
    if not isinstance(joint, Product):
        return joint
    a, b = joint.sides
    lanes.make_room(
        np.broadcast_shapes(a.shape[:-3], b.shape[:-3]), a[(0,) * (a.ndim - 2)].size * b[(0,) * (b.ndim - 2)].size
    )
    # By lane, the two starts, and then a product of matrices over the terms.
    whole = np.moveaxis(a, -3, -1)[..., :, None, :, :] @ b.swapaxes(-3, -2)[..., None, :, :, :]
    return whole.reshape(*whole.shape[:-4], -1, *whole.shape[-2:])


def moved(joint: Joint, side: int, matrix: Array) -> Joint:
    """After one fighter's conditions have gone through a matrix."""
    matrix = matrix[..., None, :, :]
    if isinstance(joint, Product):
        return joint.with_side(side, joint.sides[side] @ matrix)
    if matrix.size > matrix.shape[-1] ** 2:
        lanes.make_room(np.broadcast_shapes(joint.shape[:-3], matrix.shape[:-3]), int(np.prod(joint.shape[-3:])))
    return joint @ matrix if side else matrix.swapaxes(-1, -2) @ joint


def scaled(joint: Joint, chance: float | Array) -> Joint:
    """The part that has this chance, which may differ by lane."""
    if isinstance(chance, np.ndarray):
        chance = chance[..., None, None, None]
    return joint.with_side(0, joint.sides[0] * chance) if isinstance(joint, Product) else joint * chance


def only(joint: Joint, side: int, mask: Array) -> Joint:
    """The part in which one fighter has the conditions that `mask` marks."""
    if isinstance(joint, Product):
        return joint.with_side(side, joint.sides[side] * mask)
    return joint * (mask if side else mask[:, None])


def is_empty(joint: Joint) -> bool:
    return not all(map(np.count_nonzero, joint.sides if isinstance(joint, Product) else [joint]))


def expected(joint: Joint, side: int, amounts: Array) -> Array:
    """From amounts by one fighter's condition and kind, their means by lane, start and kind."""
    if not isinstance(joint, Product):
        return joint.sum(axis=-1 - side) @ amounts
    own, other = joint.sides[side] @ amounts, joint.sides[1 - side].sum(axis=-1)
    whole = np.einsum("...tbk,...ta->...abk" if side else "...tak,...tb->...abk", own, other)
    return whole.reshape(*whole.shape[:-3], -1, whole.shape[-1])
