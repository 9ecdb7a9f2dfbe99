"""Cells learn to form horizontal stripes."""

PRESET = {"neighborhood": "von-neumann", "alpha": 0.1, "beta": 0.1}


def judge(actions, neighbors):
    north, east, south, west = neighbors
    score = sum([actions == east, actions == west, actions != north, actions != south])
    return score >= 3
