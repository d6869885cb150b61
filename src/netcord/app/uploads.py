"""Files in forms. Each is uploaded or pasted, kept as a copy, and then known only by its key."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from starlette.datastructures import FormData, UploadFile

from netcord.app.forms import Field
from netcord.app.storage import UPLOADS, Storage
from netcord.app.voice import label_of
from netcord.errors import NetcordError
from netcord.messages import setting
from netcord.options import Option, typed_name

_PASTED = " (pasted)"


def keys_posted(storage: Storage, option: Option, form: FormData) -> list[str]:
    """Keep what was posted for an option. A new file replaces pasted lines or an earlier file."""
    values = form.getlist(typed_name(option.name))
    texts = [each for each in values if isinstance(each, str) and each.strip()]
    kept = [text for text in texts if storage.upload(text)]
    new = [
        (each.filename, each.file.read())
        for each in values
        if isinstance(each, UploadFile) and each.filename
    ]
    pasted = [
        (label_of(option.name) + _PASTED, text.encode()) for text in texts if text not in kept
    ]
    keys = [storage.keep_copy(UPLOADS, *each).parent.name for each in new or pasted]
    return [*dict.fromkeys([*kept, *keys])] if option.several else (keys or kept)[:1]


def files_for(storage: Storage, option: Option, keys: Sequence[str]) -> Path | list[Path]:
    """The copies that these keys stand for."""
    files = [file for key in keys if (file := storage.upload(key))]
    if len(files) < len(keys):
        raise NetcordError(setting(option.name) + " needs a file. Choose one, or paste its lines.")
    return files if option.several else files[-1]


def is_pasted(file: Path) -> bool:
    return file.name.endswith(_PASTED)


def with_files(storage: Storage, field: Field) -> Field:
    """A file's field with the names of its uploads, and the lines that were pasted in it."""
    if field.option.kind != "file":
        return field
    files = {key: file for key in field.values if (file := storage.upload(key))}
    pasted = [file for file in files.values() if is_pasted(file)]
    lines = "".join(file.read_text("utf-8", "replace") for file in pasted)
    return replace(field, files={key: file.name for key, file in files.items()}, lines=lines)
