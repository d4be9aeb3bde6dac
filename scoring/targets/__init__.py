"""The kinds of thing a competition asks for: how each is read from a solution and from a submission."""
