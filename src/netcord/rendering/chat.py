"""A description as text for a chat, where spaces do not line columns up."""

from netcord.description import Description, Section, Table


def chat_tables(description: Description) -> dict[str, str]:
    """The text of each table by its name, with a line for each row and no minor columns."""
    return {
        table.name: "\n".join(filter(None, [_title(section, table), *_lines(table)]))
        for section in description.sections
        for table in section.filled_tables
    }


def _title(section: Section, table: Table) -> str:
    within = "" if section.title in table.title else section.title
    return ": ".join(filter(None, [within, table.title]))


def _lines(table: Table) -> list[str]:
    columns = table.filled_columns
    shown = [at for at, each in enumerate(columns) if not each.detail and each.kind != "blank"]
    rows = [[each.heading for each in columns]]
    rows += map(list, table.rows(0, table.frame.height))
    return [*(" · ".join(row[at] for at in shown if row[at]) for row in rows), table.aside]
