"""`rulec test`: examples, properties, fuzzing and shrinking."""
