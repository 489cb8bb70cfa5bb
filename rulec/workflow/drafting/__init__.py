"""Writes draft amendments: from a game's rulings, or as a skeleton to fill in."""
