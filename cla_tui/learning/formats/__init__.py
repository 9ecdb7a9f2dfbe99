"""Readers of graphs, maps and images."""
