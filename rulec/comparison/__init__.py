"""`rulec compare`: two versions on the same entries."""
