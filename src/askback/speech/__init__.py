"""Audio in and out. What needs the `speech` extra is imported only when it is used."""
