"""What a ring is asked to compute."""
