"""Many runs, over parameters and seeds."""
