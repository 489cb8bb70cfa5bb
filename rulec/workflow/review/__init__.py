"""What a dealer needs to judge a draft: the cases that it changes, and the text that it dates."""
