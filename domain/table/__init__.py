"""The Table aggregate: its state, its events, and what every game does alike."""
