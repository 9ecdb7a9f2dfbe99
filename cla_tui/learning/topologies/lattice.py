"""A grid with edges, whose judges work on 64 cells at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.simd import BYTE_LANES, Vector, load_bytes, store, where
from cla_tui.learning.automata import Automata
from cla_tui.learning.topologies.padded_layout import MOORE, PaddedLayout
from cla_tui.learning.topologies.topology import Topology

Offsets = tuple[int, ...]


class LatticeLinks(NamedTuple):
    offsets: Offsets
    width: int
    height: int


@inlined
def neighbors_on(action: Vector, actions: Array, at: int, offsets: Offsets) -> Vector:
    """How many neighbors of each cell chose `action`."""
    count = action ^ action
    for offset in offsets:
        count = where(load_bytes(actions, at + offset) == action, count + 1, count)
    return count


@inlined
def _poll(cells: Automata, links: LatticeLinks, at: int, polled: Array) -> None:
    zeros = load_bytes(cells.actions, at) & 0
    for action in range(cells.action_count):
        store(polled, action * BYTE_LANES, neighbors_on(zeros + action, cells.actions, at, links.offsets))


class Lattice(Topology):
    links: LatticeLinks

    def __init__(self, width: int, height: int, directions: tuple[tuple[int, int], ...] = MOORE) -> None:
        self.layout, self.directions = PaddedLayout(width, height), directions
        self.links = LatticeLinks(self.layout.offsets(directions), width, height)

    @property
    def reach(self) -> int:
        return self.layout.begin

    def poller(self) -> Callable[..., None]:
        return _poll

    def neighbors(self, cell: int) -> Array:
        return cell + np.array(self.links.offsets)
