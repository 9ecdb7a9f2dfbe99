"""What cells are rewarded for."""
