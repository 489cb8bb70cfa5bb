"""What language 2 refuses, and language 1 only warns of."""
