"""Statistics that belong to no one field."""
