"""Automata for a torus in which each cell only copies or inverts one of the five that it sees.

They can route a signal to every cell, which no small change to a good uniform rule begins to do.
"""

from itertools import product

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.space import Space

_RELAYS = np.array([np.arange(32) >> seen & 1 ^ inverts for seen in range(5) for inverts in (0, 1)], np.uint8)

LAYOUTS = list(product(range(len(_RELAYS)), repeat=3))
"""The relays of the first cell, of the rest of the first column, and of all other cells."""


def relay_tables(space: Space, layout: tuple[int, ...]) -> Array:
    relays = np.full((space.height, space.width), layout[2])
    relays[:, 0], relays[0, 0] = layout[1], layout[0]
    return _RELAYS[relays.ravel()]
