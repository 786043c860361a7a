"""Languages: phrases, dates, numbers, sounds and prompts. Each is a folder of data."""
