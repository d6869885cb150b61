"""`netcord app`, the one command that is not made from a question."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from netcord.cli import terminal
from netcord.cli.parameters import as_parameter, require_one_source, signature_of
from netcord.errors import require_whole
from netcord.options import Hint, explanation_of, options_of

SUMMARY = "Open all of netcord in your browser."


def serve(
    data: Iterable[Path] = (),
    demo: bool = False,
    demo_club: bool = False,
    tour: Literal["atp", "wta"] | None = None,
    port: Annotated[int | None, Hint(placeholder="PORT")] = None,
    no_browser: bool = False,
    share: bool = False,
) -> None:
    """Open all of netcord in your browser.

    The app runs on this computer until you press Ctrl+C. The first line printed is its address,
    and only someone who has that address gets in.

    Args:
        data: match files, folders or a club file to open. By default, what was open last.
        demo: open a simulated tour.
        demo_club: open a simulated club.
        tour: the tour to read when both are there.
        port: the port to listen on, or 0 for any. By default 8640, or another if that is taken.
        no_browser: only print the address.
        share: also show the club to phones on the local network. Not for the open internet.
    """
    from netcord.app import server
    from netcord.app.club.sharing import WARNING
    from netcord.app.sources import Source

    require_one_source(data, demo, demo_club)
    if port is not None:
        require_whole("port", port, 0, 65535)
    source = None
    if demo or demo_club:
        source = Source.simulated("demo" if demo else "demo_club")
    elif data:
        source = Source.of_files(data, tour)
    elif tour:
        source = Source.downloaded(tour)

    def started(address: str) -> None:
        print(address, flush=True)
        terminal.say("netcord is running at that address. Press Ctrl+C here to stop it.")

    def shared(links: Mapping[Any, str | None]) -> None:
        terminal.say(f"The club is shared. {WARNING}")
        terminal.say(f"To see tables and fixtures: {links['view'] or 'withdrawn'}")
        terminal.say(f"To enter scores too: {links['score'] or 'withdrawn'}")

    server.run(source, port, started, open_browser=not no_browser, shared=shared if share else None)


HELP, OPTIONS = explanation_of(serve), options_of(serve)


def callback() -> Callable[..., None]:
    def run(**typed: Any) -> None:
        serve(**{name: value for name, value in typed.items() if value not in (None, [])})

    parameters = [
        as_parameter(option, positional=name == "data", required=False)
        for name, option in OPTIONS.items()
    ]
    return signature_of(run, parameters)
