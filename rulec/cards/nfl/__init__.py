"""What is known of football: its clubs, colleges, players and trades."""
