"""How rings are shown."""
