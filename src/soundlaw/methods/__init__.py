"""The science. It sees only `soundlaw.model`: it opens no file and prints nothing."""
