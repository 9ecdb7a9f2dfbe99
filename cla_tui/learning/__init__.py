"""Cellular learning automata: a grid of cells that learn by reward and penalty."""
