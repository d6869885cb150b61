"""An option as typer declares it, and a typed value as the library takes it."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from netcord.errors import NetcordError
from netcord.options import Option, typed_name
from netcord.typed_options import help_text

_TYPES: dict[str, Any] = {"flag": bool, "file": Path, "number": float, "whole": int}


def as_parameter(option: Option, *, positional: bool, required: bool) -> inspect.Parameter:
    """An option as typer's parameter. Its default is None, so only what was typed is passed on."""
    kind = Literal[tuple(option.choices)] if option.choices else _TYPES.get(option.kind, str)
    typed: Any = list[kind] if option.several or option.kind == "pairs" else kind  # type: ignore[valid-type]
    settings: dict[str, Any] = {"help": help_text(option), "case_sensitive": False}
    if positional:
        declared = typer.Argument(metavar=option.name.upper(), **settings)
    else:
        declared = typer.Option(*flags(option), metavar=option.placeholder or None, **settings)
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if required else None,
        annotation=Annotated[typed | None, declared],
    )


def signature_of(
    function: Callable[..., None], parameters: Sequence[inspect.Parameter]
) -> Callable[..., None]:
    """The function, as if it had been written with these parameters."""
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {each.name: each.annotation for each in parameters}
    return function


def flags(option: Option) -> list[str]:
    name = typed_name(option.name)
    if option.kind == "flag" and option.default is not False:
        return [f"--{name}/--no-{name}"]
    return [f"--{name}", *["-o"] * (name == "output")]


def require_one_source(data: Iterable[Path], demo: bool, demo_club: bool) -> None:
    if demo + demo_club + bool(data) > 1:
        raise NetcordError("Give only one of DATA, --demo and --demo-club.", kind="usage")
