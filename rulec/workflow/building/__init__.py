"""Rules that a dealer builds from a few typed words, in sentences with blanks."""
