"""Put an agent behind HTTP. These edges hold no dialogue logic."""
