"""Turn a table, a database or a timetable into an agent that knows when to ask back."""
