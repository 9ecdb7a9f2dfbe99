"""Pathfinding: a cell is rewarded when no other move is cheaper, by what its neighbors announced."""
