import pytest

TOUR_ROW = {
    "tourney_id": "2023-101",
    "tourney_name": "Alphaville",
    "surface": "Hard",
    "tourney_level": "A",
    "tourney_date": "20230306",
    "match_num": "1",
    "winner_id": "100001",
    "winner_seed": "",
    "winner_name": "Tomas Quill",
    "winner_age": "",
    "winner_rank": "",
    "loser_id": "100002",
    "loser_name": "Ivo Brandao",
    "loser_age": "",
    "loser_rank": "",
    "score": "6-3 6-4",
    "best_of": "3",
    "round": "R32",
    **{
        f"{side}_{name}": value
        for side in "wl"
        for name, value in zip(
            ("ace", "df", "svpt", "1stIn", "1stWon", "2ndWon", "SvGms", "bpSaved", "bpFaced"),
            ("5", "2", "60", "40", "30", "10", "9", "2", "3"),
            strict=True,
        )
    },
}


@pytest.fixture
def write(tmp_path):
    """write("a.csv", "line", "line"): a text file in the test's folder."""

    def write(name, *lines, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes("".join(f"{line}\n" for line in lines).encode(encoding))
        return path

    return write


@pytest.fixture
def tour_file(write):
    """tour_file({}, {"round": "F"}): a file in Sackmann's layout, each row a change to one match.

    `w` and `l` give a side as (id, name). A row given as text is written as it is.
    """

    def tour_file(*changes, name="matches.csv", **every_row):
        lines = []
        for change in changes:
            if isinstance(change, str):
                lines.append(change)
                continue
            row = TOUR_ROW | every_row | change
            for short, side in (("w", "winner"), ("l", "loser")):
                if short in row:
                    row[f"{side}_id"], row[f"{side}_name"] = row.pop(short)
            lines.append(",".join(map(str, row.values())))
        headers = [header for header in TOUR_ROW | every_row if header not in ("w", "l")]
        return write(name, ",".join(headers), *lines)

    return tour_file


@pytest.fixture
def results():
    """results(matches): each match as (winner, loser, winner's games, loser's games)."""

    def results(matches):
        names = matches.players["player"]
        columns = ("winner_key", "loser_key", "winner_games", "loser_games")
        return [(names[w], names[b], *games) for w, b, *games in matches.table[columns].iter_rows()]

    return results


@pytest.fixture
def noted():
    """noted(matches): the audit's rows as (line, action, reason), once its totals are checked."""

    def noted(matches):
        audit = matches.audit
        assert audit.used == len(matches) + matches.other_discipline.height
        assert audit.read == audit.used + audit.left_out
        assert audit.rows.height == audit.repaired + audit.left_out == audit.reasons["rows"].sum()
        return audit.rows.select("line", "action", "reason").rows()

    return noted
