"""Times soundlaw beside the programs that it replaces. Run `python -m benchmarks --help`."""
