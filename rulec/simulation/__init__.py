"""Many seeded games, and their statistics."""
