"""What an automaton is asked to compute."""

TASKS = {
    "density": "density:Density",
    "sync": "sync:Sync",
    "ordering": "ordering:Ordering",
    "rectangle": "rectangle:Rectangle",
}
