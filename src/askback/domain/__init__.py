"""The domain file, its values, and the sources of data behind it."""
