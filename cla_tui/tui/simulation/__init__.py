"""The thread that owns the runs, and the snapshots that it hands to the screen."""
