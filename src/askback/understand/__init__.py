"""Words to scored acts."""
