"""Graph coloring: a cell is rewarded when no neighbor chose its color."""
