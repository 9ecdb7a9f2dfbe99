"""Running many cases of an automaton at once."""
