"""General rules that agree with a gap's rulings, found by a typed search of the game's words."""
