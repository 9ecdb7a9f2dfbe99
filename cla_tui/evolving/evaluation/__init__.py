"""How good an automaton is."""
