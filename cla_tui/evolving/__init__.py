"""Cellular programming: a ring of cells that evolve their own rules."""
