"""`why`: the clauses, rulings and entries behind a value, read from a game's trace."""
