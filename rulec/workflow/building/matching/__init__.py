"""From the words that a dealer types to the sentences that they fill best."""
