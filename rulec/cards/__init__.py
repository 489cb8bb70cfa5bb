"""What card makers and nflverse publish, read into plain facts. No rule is decided here."""
