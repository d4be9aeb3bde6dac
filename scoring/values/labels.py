"""When two spellings are the same class label."""

import re
import unicodedata
from decimal import Decimal

# Leading zeros make a code and not a number, and so does a bare exponent such as 2E4. 1,000 could be either of two.
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9]\d*)(?:,\d\d?|,\d\d[1-9]|,\d{4,}|\.\d*)?|\.\d+)(?:[eE][-+]\d{1,3})?", re.ASCII)
_TRUTH_VALUES = {"true": "1", "false": "0"}


def label_key(label: str, exact: bool = False) -> str:
    """One spelling for 1, 1.0 and TRUE, and for words that differ only in spaces around them or in case.

    If `exact`, only spaces around it and how accents are stored do not count.
    """
    text = unicodedata.normalize("NFC", label.strip())
    if exact:
        return text
    if _NUMBER.fullmatch(text):
        digits = f"{Decimal(text.replace(',', '.')):f}"
        digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
        return "0" if digits == "-0" else digits
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _TRUTH_VALUES.get(folded, folded)


def is_numeric(key: str) -> bool:
    return bool(_NUMBER.fullmatch(key))


def is_fraction(key: str) -> bool:
    return bool(re.fullmatch(r"-?\d+[.,]\d+", key))


def label_order(key: str) -> tuple[float, str]:
    return (float(key) if is_numeric(key) else float("inf")), key
