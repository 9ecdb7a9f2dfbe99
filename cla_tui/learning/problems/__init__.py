"""What cells are rewarded for."""

# Imported on demand, so that the app starts no slower as problems are added.
PROBLEMS = {
    "consensus": "consensus:Consensus",
    "bandit": "bandit:Bandit",
    "communities": "communities:Communities",
    "coloring": "coloring.model:Coloring",
    "denoise": "denoise.vote:Denoise",
    "pathfinding": "pathfinding.model:Pathfinding",
}
