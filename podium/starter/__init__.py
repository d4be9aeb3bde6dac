"""The starter notebook: a baseline for one competition, made only from what its reader may see."""
