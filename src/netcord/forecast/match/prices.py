"""Bookmakers' lines, and their prices as they are written: decimal, fractional or American."""

import re
import unicodedata

from netcord.errors import NetcordError

_NO_PRICE = re.compile(r"[-?]*|n/?a|#n/a|sp|susp(ended)?|tb[acd]|nan|none|null")
_PICK = r"pk|pick(.?em)?"
_EVENS = re.compile(rf"ev(s|ens?)?|even money|{_PICK}")
_OVER_UNDER = re.compile(r"^(o/?u|o(ver)?|u(nder)?) ?(?=\d)")
_THOUSANDS = re.compile(r"^([+-]\d\d?)\.(\d00|\d50)$")  # as in +1,200
_NUMBER = r"\d{1,6}(?:\.\d+)?(?:e[+-]?0?\d)?"
_FRACTION = re.compile(rf"({_NUMBER}) ?(?:/|-|:|to) ?({_NUMBER})")
_AMERICAN_FROM = 100


def decimal_prices(a: str, b: str) -> tuple[float | None, float | None]:
    """The two sides' prices as decimal odds, the stake included. None where there is no price.

    A spreadsheet drops the plus of +150. So 150 is American, unless the other price is decimal.

    >>> decimal_prices("5/2", "1,40"), decimal_prices("150", "-200"), decimal_prices("101", "1.01")
    ((3.5, 1.4), (2.5, 1.5), (101.0, 1.01))
    """
    a, b = (_THOUSANDS.sub(r"\1\2", _plain(each)) for each in (a, b))
    return _decimal(a, b), _decimal(b, a)


def as_line(value: object) -> float | None:
    """A number of games, as in 22.5, 'O/U 22½', '+3,5' or 'pk'. None where there is no line."""
    text = _OVER_UNDER.sub("", _plain(str(value).replace("½", ".5")))
    if re.fullmatch(_PICK, text):
        return 0.0
    if _NO_PRICE.fullmatch(text):
        return None
    if not re.fullmatch(rf"[+-]?({_NUMBER}|\.5)", text):
        raise NetcordError(f"{str(value)[:40]!r} is not a number of games, such as 22.5 or -3.5.")
    return float(text)


def _plain(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell)
    # The apostrophe is what keeps a spreadsheet from taking -200 for a formula.
    return re.sub("[‐-―−]", "-", cell.lower()).replace(",", ".").strip(" '@")


def _decimal(price: str, other: str) -> float | None:
    if _NO_PRICE.fullmatch(price):
        return None
    if _EVENS.fullmatch(price):
        return 2.0
    if (found := _FRACTION.fullmatch(price)) and float(found[1]) and float(found[2]):
        return 1 + float(found[1]) / float(found[2])
    if found := re.fullmatch(rf"([+-]?) ?({_NUMBER})", price):
        sign, size = found[1], float(found[2])
        beside_decimal = re.fullmatch(_NUMBER, other) and float(other) < _AMERICAN_FROM
        if size >= _AMERICAN_FROM and (sign or not beside_decimal):
            return 1 + (100 / size if sign == "-" else size / 100)
        if size > 1 and not sign:
            return size
    raise NetcordError(f"{price[:40]!r} is not a price such as 1.85, 5/2, +150 or -200.")
