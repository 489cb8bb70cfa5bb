"""Many seeded games on the fast machine, and their statistics."""
