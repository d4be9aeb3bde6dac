"""How sure the boards are, and what judges should look into. All of it is derived, and can be rebuilt."""
