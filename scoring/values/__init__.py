"""What cells mean: numbers, dates, labels and ids, however they are spelled."""
