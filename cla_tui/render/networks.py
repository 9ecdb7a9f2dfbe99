"""A graph as nodes and edges."""

import numpy as np

from cla_tui.core.panels import Network


def is_legible(network: Network, dots: int) -> bool:
    """Whether all its edges can be drawn in a square of so many dots without filling it."""
    if len(network.edges) > dots:
        return False
    lengths = np.abs(np.diff(network.places[network.edges], axis=1)).max(axis=-1, initial=0)
    return bool(lengths.sum() * dots**0.5 < 0.45 * dots)
