"""What serves any model: presets, history, rewinding, saved runs and sweeps."""
