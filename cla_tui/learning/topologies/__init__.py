"""Which cells are neighbors."""
