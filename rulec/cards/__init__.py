"""What card makers and nflverse publish, read into plain facts. No rule is decided here."""

from rulec.cards.catalogue import Catalogue, Suggestion
from rulec.cards.columns import COLUMNS

__all__ = ["COLUMNS", "Catalogue", "Suggestion"]
