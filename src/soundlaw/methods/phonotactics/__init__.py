"""Which strings of sounds a language allows."""
