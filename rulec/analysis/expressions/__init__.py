"""Expressions to typed IR. `inference` is the way in."""
