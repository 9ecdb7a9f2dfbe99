"""How an automaton chooses and learns."""
