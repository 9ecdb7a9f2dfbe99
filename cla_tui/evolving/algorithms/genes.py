"""The bits of a uniform rule that evolution is free to choose."""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.notation import table_size
from cla_tui.evolving.parameters import RingParameters
from cla_tui.kernels.randomness import shares, substream


def draws(key: int, part: int, *shape: int) -> Array:
    """Uniform numbers in [0, 1), from a numbered part of a stream."""
    return shares(substream(key, part), int(np.prod(shape))).reshape(shape).astype(float)


class Genes:
    """A symmetric rule is unchanged by mirroring the ring and exchanging 0 and 1, so half its table gives the rest."""

    def __init__(self, radius: int, is_symmetric: bool) -> None:
        entries = np.arange(table_size(radius))
        self._mirrored = np.array([int(f"{entry:0{2 * radius + 1}b}"[::-1], 2) for entry in entries])
        leading = np.minimum(entries, entries[-1] - self._mirrored) if is_symmetric else entries
        self.entries, self._gene_of = np.unique(leading, return_inverse=True)
        self._is_inverted = (leading != entries).view(np.uint8)
        self.count = len(self.entries)

    @classmethod
    def for_parameters(cls, params: RingParameters) -> "Genes":
        return cls(params.space.radius, params.symmetric == "yes")

    def tables(self, genes: Array) -> Array:
        return genes.take(self._gene_of, axis=-1) ^ self._is_inverted

    def of(self, tables: Array) -> Array:
        return tables.take(self.entries, axis=-1)

    def mirrored(self, genes: Array) -> Array:
        """Those of the rules that do the same from right to left."""
        entries = self._mirrored[self.entries]
        return genes.take(self._gene_of[entries], axis=-1) ^ self._is_inverted[entries]

    def random(self, key: int, rules: int) -> Array:
        """Each rule's share of ones is drawn first, and uniformly."""
        return (draws(key, 0, rules, self.count) < draws(key, 1, rules, 1)).view(np.uint8)
