"""Figures, one module per field. They are drawn from a result's tables alone."""
