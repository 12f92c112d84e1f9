"""Files to typed values and back, one module per format."""
