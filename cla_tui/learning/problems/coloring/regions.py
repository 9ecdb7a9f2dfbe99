"""A generated map. Each region is in one piece, so the graph is planar and four colors are enough."""

import heapq
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from cla_tui.core.errors import InputError
from cla_tui.core.types import Array
from cla_tui.kernels.randomness import Purpose, shares, stream
from cla_tui.learning.grid import check_inside
from cla_tui.learning.topologies.graph import Graph, from_edges

_MAX_PIXELS = 40_000
_TRIES = 8  # pixels from which each region picks its site


@dataclass(frozen=True, eq=False)
class RegionMap:
    owners: Array  # the region of each pixel
    sites: Array  # an x and a y inside each region

    @cached_property
    def graph(self) -> Graph:
        """Regions are neighbors if they share more than a corner."""
        across, down = (self.owners[:, :-1], self.owners[:, 1:]), (self.owners[:-1], self.owners[1:])
        pairs = np.concatenate([np.stack(pair, axis=-1).reshape(-1, 2) for pair in (across, down)])
        return from_edges(len(self.sites), pairs[pairs[:, 0] != pairs[:, 1]])

    @cached_property
    def centers(self) -> Array:
        """An x and a y from 0 to 1 for each region."""
        owners, (y, x) = self.owners.ravel(), np.indices(self.owners.shape).reshape(2, -1)
        sums = np.stack([np.bincount(owners, x), np.bincount(owners, y)], axis=1)
        centers = sums / np.bincount(owners)[:, None]
        return (centers - centers.min(axis=0)) / np.maximum(np.ptp(centers, axis=0), 1)

    def within(self, x: int, y: int, size: int) -> Array:
        """The regions that a square touches."""
        (height, width), reach = self.owners.shape, size // 2
        check_inside(x, y, width, height, "map")
        return np.unique(self.owners[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1])


def check_map(width: int, height: int, regions: int) -> None:
    if width * height > _MAX_PIXELS:
        raise InputError(f"A map of {width}x{height} is past the limit of {_MAX_PIXELS:,} for width times height.")
    if regions > (most := width * height // _TRIES):
        raise InputError(f"regions = {regions} is too many for a map of {width}x{height}, which has room for {most}.")


def _sites(width: int, height: int, regions: int, seed: int) -> Array:
    """Each is the one of a few random pixels that lies furthest from the earlier sites, so no region is tiny."""
    shuffled = shares(stream(seed, Purpose.GRAPH), width * height).argsort(kind="stable")[: regions * _TRIES]
    tries = np.stack([shuffled % width, shuffled // width], axis=1).reshape(regions, _TRIES, 2)
    sites = tries[:, 0].copy()
    for region in range(1, regions):
        nearest = ((tries[region, :, None] - sites[:region]) ** 2).sum(axis=2).min(axis=1)
        sites[region] = tries[region, nearest.argmax()]
    return sites


@lru_cache(maxsize=2)
def generated_map(width: int, height: int, regions: int, seed: int) -> RegionMap:
    """Regions grow from their sites, nearest pixels first."""
    owners, sites = np.full((height, width), -1), _sites(width, height, regions, seed).tolist()
    claims = [(0, region, x, y) for region, (x, y) in enumerate(sites)]
    while claims:
        _, region, x, y = heapq.heappop(claims)
        if owners[y, x] < 0:
            owners[y, x], (site_x, site_y) = region, sites[region]
            for u, v in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
                if 0 <= u < width and 0 <= v < height and owners[v, u] < 0:
                    heapq.heappush(claims, ((u - site_x) ** 2 + (v - site_y) ** 2, region, u, v))
    return RegionMap(owners, np.array(sites))
