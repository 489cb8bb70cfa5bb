"""From a dealer's ruling to the next version: drafting, adopting and telling versions apart."""
