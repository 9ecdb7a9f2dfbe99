"""From arrays to pictures, for terminals and for files."""
