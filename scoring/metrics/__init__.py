"""One implementation of each metric."""
