"""Text without the differences that nobody can see."""

import unicodedata

import pyarrow.compute as pc

from scoring.buffers import Column, distinct, take, texts, to_numpy

# How pandas, R, databases and spreadsheets write a missing or infinite number.
NOT_A_NUMBER = r"(?i:[-+]?(?:nan|inf|infinity)|na|n/a|#n/a|<na>|null|none|#(?:div/0|value|ref|num)!|#name\?)"


def composed(column: Column) -> Column:
    """Accents as single characters, where macOS may have stored them apart."""
    if to_numpy(pc.string_is_ascii(column)).all():
        return column
    values, codes = distinct(column)
    return take(texts(unicodedata.normalize("NFC", value) for value in values.to_pylist()), codes)


def tidy(column: Column) -> Column:
    return composed(pc.utf8_trim_whitespace(column))
