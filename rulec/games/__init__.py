"""A recorded game: starting, correcting and replaying it."""
