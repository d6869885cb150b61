"""The library's messages, worded for someone who sees forms and pages."""

from collections.abc import Mapping
from functools import partial

from netcord.app.storage import without_own_folders
from netcord.catalogue import QUESTIONS
from netcord.messages import Call, Note, Phrase, Setting, Words
from netcord.options import typed_name
from netcord.wording import in_words

_TITLES = {entry.name: entry.title for entry in QUESTIONS}


def label_of(argument: str) -> str:
    """What a form calls an argument. A single letter stands for a side of a match."""
    words = in_words(typed_name(argument).replace("-", " "))
    return f"Player {words}" if len(words) == 1 else words.replace("Min ", "Fewest ")


def in_app(part: Setting | Call, labels: Mapping[str, str]) -> str:
    """A setting by its field's label, or a call by its page's title, unless it has a label."""
    if isinstance(part, Call):
        return f"“{labels.get(part.name) or _TITLES.get(part.name, in_words(part.name))}”"
    label, value = f"“{labels.get(part.name) or label_of(part.name)}”", part.value
    if value is None or value is True:
        return label
    text = ", ".join(map("=".join, value.items())) if isinstance(value, Mapping) else value
    return f"{label} set to {text}"


def worded(message: Words, labels: Mapping[str, str] | None = None) -> str:
    """A message as the app shows it. An uploaded file goes by its name alone."""
    voice = partial(in_app, labels=labels or {})
    text = message.worded(voice) if isinstance(message, Note | Phrase) else message
    return without_own_folders(text)
