"""CLDF datasets. csvw interprets metadata, dialects and datatypes; every byte comes through a `Source`."""
