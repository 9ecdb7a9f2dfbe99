"""The tools that kernels are made with: compilation, vectors and random numbers."""
