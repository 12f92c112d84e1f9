"""The values that readers produce and methods consume."""
