"""Acts to words."""
