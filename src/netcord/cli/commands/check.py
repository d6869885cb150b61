"""`netcord check`."""

from typing import TYPE_CHECKING

from netcord.cli import terminal
from netcord.cli.options import Format, Output, Top, deliver
from netcord.cli.source import Source, reads_matches
from netcord.errors import NetcordError

if TYPE_CHECKING:
    from netcord.matches.audit import Audit


@reads_matches
def check(source: Source, top: Top = 10, format: Format = "table", output: Output = None) -> None:
    """Account for every row: used, repaired or left out, and why."""
    if source.demo:
        raise NetcordError("The demo tour is simulated, not read from files: nothing to check.")
    from netcord.data import loading

    audit = loading.check(source.paths(), **source.reading_options())
    deliver(audit, format, output)
    if format != "table":
        terminal.say(audit.summary())
        return
    terminal.show(audit.summary())
    if not audit.reasons.is_empty():
        terminal.show()
        terminal.show_table(audit.reasons)
    if output is None:
        _show_rows(audit, top)
    if notices := audit.notices(rows=False):
        terminal.show()
        terminal.show("\n".join(notices))


def _show_rows(audit: "Audit", top: int) -> None:
    if audit.rows.is_empty():
        return
    terminal.show()
    for file, line, action, reason, detail in audit.rows.head(top).iter_rows():
        terminal.show(f"{file}:{line}: {action}: {reason}" + (f" ({detail})" if detail else ""))
    if audit.rows.height > top:
        terminal.show(f"… and {audit.rows.height - top:,} more. -o FILE writes them all.")
