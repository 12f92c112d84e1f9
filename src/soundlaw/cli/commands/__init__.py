"""One module per command, with `configure(parser)` and `main(arguments)`. Its docstring is its help."""
