"""Games as trees, and the players that are more than a ruleset's own strategies."""
