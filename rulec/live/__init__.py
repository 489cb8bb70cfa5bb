"""A game as it is played, under the terminal and the table alike."""
