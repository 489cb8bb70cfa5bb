"""Games: entries, sheets, game files, rulings and replay."""
