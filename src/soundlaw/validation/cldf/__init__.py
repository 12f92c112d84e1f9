"""Every rule for a CLDF dataset. Each table is read once, and rules look at its distinct values."""
