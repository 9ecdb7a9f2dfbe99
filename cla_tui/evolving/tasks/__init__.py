"""What a ring is asked to compute."""

TASKS = ("density", "sync")
