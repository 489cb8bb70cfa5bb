"""One module for each screen of the table: its template's context and its actions."""
