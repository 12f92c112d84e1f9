"""Strata and loans in a vocabulary."""
