"""Scripts for maintaining the repository. They are not installed."""
