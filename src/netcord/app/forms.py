"""What was typed in a form, and which of its fields a mistake belongs beside."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from netcord.app.voice import label_of, worded
from netcord.errors import NetcordError, require_choice
from netcord.messages import setting
from netcord.options import Option, typed_name
from netcord.typed_options import as_argument, help_text

N = TypeVar("N", int, float)
Typed = Mapping[str, Sequence[str]]
"""What was typed for each argument."""
_FLAGS = dict.fromkeys(("yes", "true", "on", "1"), True)
_FLAGS |= dict.fromkeys(("no", "false", "off", "0"), False)


@dataclass(frozen=True)
class Field:
    """What `forms.html` needs to show an option."""

    option: Option
    values: Sequence[str] = ()
    files: Mapping[str, str] = field(default_factory=dict)
    """The names of the uploads among the values."""
    lines: str = ""
    """What was pasted in place of a file."""

    @property
    def name(self) -> str:
        return typed_name(self.option.name)

    @property
    def heading(self) -> str:
        is_vague = self.option.name in ("name", "names")
        return label_of((is_vague and self.option.names) or self.option.name)

    @property
    def help(self) -> str:
        return help_text(self.option)

    @property
    def flag(self) -> bool | None:
        return _FLAGS.get(self.values[-1].lower()) if self.values else None


class Upload(NamedTuple):
    name: str
    content: bytes


@dataclass(kw_only=True)
class Form:
    """A question's form has `fields`, made from its options. A club's templates write their own."""

    typed: Typed
    labels: Mapping[str, str]
    """What each field is called."""
    fields: Sequence[Field] = ()
    uploads: Mapping[str, Upload] = field(default_factory=dict)
    error: NetcordError | None = None
    is_error_shown: bool = False

    @classmethod
    def of(cls, fields: Sequence[Field], error: NetcordError | None = None) -> "Form":
        typed = {each.option.name: each.values for each in fields}
        labels = {each.option.name: each.heading for each in fields}
        return cls(typed=typed, labels=labels, fields=fields, error=error)

    @property
    def usual(self) -> list[Field]:
        """Those that are required come first."""
        fields = [each for each in self.fields if each.option.usual or each.option.required]
        return sorted(fields, key=lambda each: not each.option.required)

    @property
    def folded(self) -> list[Field]:
        return [each for each in self.fields if not (each.option.usual or each.option.required)]

    def text(self, name: str, default: object = "") -> str:
        value = self.typed[name][-1] if self.typed.get(name) else default
        return "" if value is None else str(value).strip()

    def ticked(self, name: str) -> list[str]:
        return [*self.typed.get(name, ())]

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self.text(name).splitlines() if line.strip()]

    def whole(self, name: str) -> int | None:
        return _number(name, text, int) if (text := self.text(name)) else None

    def number(self, name: str) -> float | None:
        return _number(name, text, float) if (text := self.text(name)) else None

    @property
    def blamed(self) -> str | None:
        """The field that the mistake names, or else whose value or file it quotes."""
        if not self.error:
            return None
        message = worded(self.error.message)
        named = [name for name in self.error.settings if name in self.labels]
        quoted = [
            name
            for name in self.labels
            if any(value and repr(value) in message for value in self.ticked(name))
        ]
        quoted += [
            each.option.name
            for each in self.fields
            if any(file in message for file in each.files.values())
        ]
        return next(iter([*filter(self.text, named), *quoted, *named]), None)

    def mistake(self, *names: str, label: str = "") -> str:
        """The message, once, if it is about one of these fields. With none, if it is unshown.

        A `label` is what this screen calls them.
        """
        if not self.error or self.is_error_shown or (names and self.blamed not in names):
            return ""
        self.is_error_shown = True
        return worded(
            self.error.message, {**self.labels, **dict.fromkeys(names if label else (), label)}
        )


def typed_in(pairs: Iterable[tuple[str, str]], options: Iterable[Option]) -> dict[str, list[str]]:
    """A query or a form by argument, without blanks. A name that is no option's is kept."""
    names = {typed_name(option.name): option.name for option in options}
    typed: dict[str, list[str]] = {}
    for name, value in pairs:
        if value.strip():
            typed.setdefault(names.get(name, name), []).append(value.strip())
    return typed


def parsed(option: Option, values: Sequence[str]) -> Any:
    """What was typed, as the library takes it. Files are not for this: see `uploads.py`."""
    if option.kind == "file":
        raise TypeError(
            f"{option.name} is a file, so text from a request must not be given for it."
        )
    if option.kind == "pairs":
        return as_argument(option, values)
    return [_one(option, text) for text in values] if option.several else _one(option, values[-1])


def _one(option: Option, text: str) -> object:
    if option.kind == "flag":
        if text.lower() not in _FLAGS:
            raise NetcordError(setting(option.name) + f" is yes or no, not {text!r}.")
        return _FLAGS[text.lower()]
    if option.kind == "choice":
        choice = {each.lower(): each for each in option.choices}.get(text.lower(), text)
        require_choice(option.name, choice, option.choices)
        return choice
    if option.kind not in ("whole", "number"):
        return text
    return _number(option.name, text, int if option.kind == "whole" else float)


def _number(argument: str, text: str, kind: type[N]) -> N:
    # A comma is a decimal point, unless it could mark thousands.
    plain = re.sub(r",(?!\d{3}$)", ".", text.replace("−", "-"))
    with suppress(ValueError, OverflowError):
        if math.isfinite(number := kind(plain)):
            return number
    wanted = "a whole number" if kind is int else "a number"
    raise NetcordError(setting(argument) + f" must be {wanted}, not {text!r}.")
