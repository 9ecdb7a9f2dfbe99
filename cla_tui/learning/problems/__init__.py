"""What cells are rewarded for."""

# Imported on demand, so that the app starts no slower as problems are added.
PROBLEMS = {
    "consensus": "consensus:Consensus",
    "coloring": "coloring:Coloring",
    "denoise": "denoise:Denoise",
    "pathfinding": "pathfinding:Pathfinding",
}
