"""Writes datasets and experiments that validate as generated."""
