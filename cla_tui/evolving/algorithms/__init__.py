"""Ways to find good rules."""
