"""What the two models share: their contract, parameters, randomness and compiled kernels."""
