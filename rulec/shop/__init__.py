"""What lasts from game to game: buyers, their parcels, what they are owed, and the stock."""
