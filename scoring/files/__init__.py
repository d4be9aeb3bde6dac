"""The one reader: a file of any supported form in, columns out."""
