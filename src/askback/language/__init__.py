"""English and Spanish: phrases, dates, numbers, sounds and prompts."""
