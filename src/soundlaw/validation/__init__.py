"""Rules across tables and files. Checking reads through the same readers as a run, and changes nothing."""
