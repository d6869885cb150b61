from datetime import date

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal

import netcord
from netcord import NetcordError

EXPECTED = [("Ann Ash", "Bea Birch", 12, 7), ("Cy Cole", "Ann Ash", 11, 9)]
FORMS = {
    "plain": ("winner,loser,score", "Ann Ash,Bea Birch,6-3 6-4", "Cy Cole,Ann Ash,4-6 6-3 10-7"),
    "two players": (
        "Player A;Player B;Result",
        "Bea Birch;Ann Ash;3-6, 4-6",
        "Cy Cole;Ann Ash;4-6, 6-3, 10-7",
    ),
    "a column a set": (
        "Home,Away,Set 1,Set 2,Set 3,Result",
        "Ann Ash,Bea Birch,6-3,6-4,,2-0",
        "Ann Ash,Cy Cole,6-4,3-6,7-10,1-2",
    ),
    "two columns a set": (
        "Winner,Loser,W1,L1,W2,L2,W3,L3",
        "Ann Ash,Bea Birch,6,3,6,4,,",
        "Cy Cole,Ann Ash,4,6,6,3,10,7",
    ),
    "a tiebreak column": (
        "Won by,Runner-up,1st set,2nd set,Match tiebreak",
        "Ann Ash,Bea Birch,6-3,6-4,",
        "Cy Cole,Ann Ash,4-6,6-3,10-8",
    ),
    "unquoted commas": (
        "winner,loser,score",
        "Ann Ash,Bea Birch,6-3, 6-4",
        "Cy Cole,Ann Ash,4-6, 6-3, 10-7",
    ),
    "winner named, first player's score": (
        "Player 1,Player 2,Winner,Score",
        "Bea Birch,Ann Ash,ann ash,3-6 4-6",
        "Cy Cole,Ann Ash,Cy Cole,4-6 6-3 10-7",
    ),
    "winner named, winner's score": (
        "Player 1,Player 2,Winner,Score",
        "Bea Birch,Ann Ash,Ann Ash,6-3 6-4",
        "Cy Cole,Ann Ash,Cy Cole,4-6 6-3 10-7",
    ),
    "a player's log": (
        "Player,Opponent,Result,Score",
        "Ann Ash,Bea Birch,W,6-3 6-4",
        "Ann Ash,Cy Cole,L,6-4 3-6 7-10",
    ),
    "a header merged over two columns": (
        "Home,Away,Set 1,,Set 2,,Set 3,",
        "Ann Ash,Bea Birch,6,3,6,4,,",
        "Ann Ash,Cy Cole,6,4,3,6,7,10",
    ),
    "numbered scores": (
        "Home,Away,Score 1,Score 2,Score 3",
        "Ann Ash,Bea Birch,6-3,6-4,",
        "Ann Ash,Cy Cole,6-4,3-6,7-10",
    ),
    "each player's games": (
        "Home,Away,Home score,Away score",
        "Bea Birch,Ann Ash,7,12",
        "Cy Cole,Ann Ash,11,9",
    ),
    "a score and a tiebreak column": (
        "Winner,Loser,Score,Match tiebreak",
        "Ann Ash,Bea Birch,6-3 6-4,",
        "Cy Cole,Ann Ash,4-6 6-3,10-8",
    ),
    "commas spilt into the notes": (
        "winner,loser,score,notes",
        "Ann Ash,Bea Birch,6-3,6-4",
        "Cy Cole,Ann Ash,4-6 6-3 10-7,return match",
    ),
    "sets turned into times": (
        "Winner,Loser,Set 1,Set 2,Set 3",
        "Ann Ash,Bea Birch,1899-12-31 06:03:00,1899-12-31 06:04:00,",
        "Cy Cole,Ann Ash,04:06:00,6:03:00 AM,10:07",
    ),
    "winner named in part": (
        "Player 1,Player 2,Who won?,Score",
        "Bea Birch,Ann Ash,Ann,6-3 6-4",
        "Ann Ash,Cy Cole,Cole,4-6 6-3 10-7",
    ),
    "case and spaces": (
        "WINNER , Loser,score",
        "Ann Ash , Bea  Birch,6-3 6-4",
        "Cy Cole,ANN\xa0ASH,4-6 6-3 10-7",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_results(write, results, noted, form):
    matches = netcord.load(write("club.csv", *FORMS[form]))
    assert results(matches) == EXPECTED
    assert noted(matches) == []
    assert matches.tour == "club"


def test_the_three_reference_files_agree(shared):
    names = ("club.csv", "club-excel-export.csv", "club-two-players.xlsx")
    paths = [shared / "inputs" / name for name in names]
    totals = pl.read_csv(shared / "inputs" / "club-totals.csv").sort("player")
    first = netcord.load(paths[0])
    for data in (*paths, paths):
        matches = netcord.load(data)
        assert_frame_equal(*(each.table.drop("file", "line", "score") for each in (first, matches)))
        assert netcord.rate(matches).table[totals.columns].sort("player").rows() == totals.rows()


def test_frames_and_parquet(tmp_path, results):
    columns = {
        "date": [date(2026, 4, 3), date(2026, 4, 5)],
        "winner": ["Ann Ash", "Cy Cole"],
        "loser": ["Bea Birch", "Ann Ash"],
        "score": ["6-3 6-4", "4-6 6-3 10-7"],
    }
    frame = pl.DataFrame(columns)
    frame.write_parquet(tmp_path / "club.parquet")
    indexed = pd.DataFrame(columns).astype({"date": "datetime64[ns]"}).set_index("date")
    for data in (frame, frame.lazy(), indexed, tmp_path / "club.parquet"):
        matches = netcord.load(data)
        assert results(matches) == EXPECTED
        assert matches.table["date"].to_list() == columns["date"]


def test_every_sheet_of_a_workbook_is_read(tmp_path, results):
    header, *rows = (line.split(",") for line in FORMS["plain"])
    with xlsxwriter.Workbook(tmp_path / "club.xlsx") as workbook:
        table = workbook.add_worksheet("Table")
        table.write_row(0, 0, ["Player", "Won", "Lost", "Sets"])
        table.write_row(1, 0, ["Ann Ash", 1, 0, "2-0"])
        grid = workbook.add_worksheet("Grid")
        grid.write_row(0, 1, ["Ann Ash", "Bea Birch"])
        grid.write_row(1, 0, ["Ann Ash", "x", "6-3 6-4"])
        for title, row in zip(("April", "May"), rows, strict=True):
            sheet = workbook.add_worksheet(title)
            sheet.write_row(0, 0, header)
            sheet.write_row(1, 0, row)
    matches = netcord.load(tmp_path / "club.xlsx")
    assert results(matches) == EXPECTED
    assert matches.audit.notices() == [
        "Passed over club.xlsx [Grid] (scores, but no matches that netcord can read); "
        "club.xlsx [Table] (not match results)."
    ]


def test_columns_name_other_headers(write, results):
    path = write("klub.csv", "Laimėtojas;Pralaimėjęs;Rezultatas", "Ann Ash;Bea Birch;6:3 6:4")
    columns = {"winner": "Laimėtojas", "loser": "pralaimėjęs", "score": "Rezultatas"}
    assert results(netcord.load(path, columns=columns)) == EXPECTED[:1]
    for data in (path, path.parent):
        with pytest.raises(NetcordError, match=r"(?s)klub.csv.*headers are: Laimėtojas.*columns="):
            netcord.load(data)
    with pytest.raises(NetcordError, match="No sheet has the header 'Tag'"):
        netcord.load(path, columns=columns | {"date": "Tag"})
    with pytest.raises(NetcordError, match="'weekday' is not a field"):
        netcord.load(path, columns={"weekday": "Tag"})


def test_rows_without_a_singles_result_are_accounted_for(write, results, noted):
    path = write(
        "club.csv",
        "Player 1,Player 2,Score,Notes",
        "Ann,Bea,6-1 6-1,",
        "Ann,Cy,,",
        "Ann / Bea,Cy / Di,6-2 6-2,",
        "Di,Ann,6-2 3-1,retired",
        "Bea,Di,w/o,",
        "Bea,BYE,6-0 6-0,",
        "Player 1,Player 2,Score,Notes",
        "Week 2,,,",
    )
    matches = netcord.load(path)
    assert results(matches) == [("Ann", "Bea", 12, 2), ("Di", "Ann", 9, 3)]
    assert matches.table["outcome"].to_list() == ["completed", "unfinished"]
    assert noted(matches) == [
        (3, "left out", "no result"),
        (5, "repaired", "winner not known: games count, no win"),
        (6, "left out", "score does not say who won"),
        (7, "left out", "player missing or unknown"),
        (8, "left out", "header repeated"),
        (9, "left out", "heading"),
    ]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("Ann,Bea,postponed,,,", "not played"),
        ("Ann,Bea,,,,cancelled", "not played"),
        ("Total matches,12,,,,", "player missing or unknown"),
        ("Winner SF1,Winner SF2,,,,", "player missing or unknown"),
        ("#REF!,Bea,6-1 6-1,,,", "player missing or unknown"),
        ("Ann,Bea,6-2 6-2,Cy,,", "player missing or unknown"),
        ("The Aces,The Lobs,6-2 6-2,,Mixed doubles,", "doubles without the partners' names"),
    ],
)
def test_rows_that_are_no_singles_match_give_no_win(write, results, noted, row, reason):
    lines = ("Winner,Loser,Score,Winner's partner,Type,Notes", "=1+1,[b]x[/b],6-1 6-1,-,Singles,")
    matches = netcord.load(write("club.csv", *lines, row))
    assert results(matches) == [("=1+1", "[b]x[/b]", 12, 2)]
    assert noted(matches) == [(3, "left out", reason)]


def test_a_ladder_may_write_its_scores_from_either_side(write, results, noted):
    rows = ("Ann,Bea,Bea,2-6 2-6", "Ann,Cy,Cy,3-6 3-6", "Ann,Di,Di,6-4 6-4", "Ann,Di,Eve,6-1 6-1")
    matches = netcord.load(write("club.csv", "Challenger,Defender,Winner,Score", *rows))
    assert results(matches) == [("Bea", "Ann", 12, 4), ("Cy", "Ann", 12, 6), ("Di", "Ann", 12, 8)]
    assert noted(matches) == [
        (4, "repaired", "score written from the other side"),
        (5, "left out", "winner is neither player"),
    ]
    assert "Left out 1 of 4 rows" in matches.audit.notices()[0]
    assert "Repaired 1 of 4 rows" in matches.audit.notices()[0]


def test_an_awarded_walkover_has_no_games(write, results):
    path = write("club.csv", "winner,loser,score,notes", "Ann,Bea,6-0 6-0,no show")
    assert results(netcord.load(path)) == [("Ann", "Bea", 0, 0)]


@pytest.mark.parametrize(
    "spoilt", ["06-Mar", "Jun-03", "06/03/2026", "2026-03-06 00:00:00", "46087"]
)
def test_scores_turned_into_dates_are_not_rated_around(write, spoilt):
    rows = (f"Ann,{loser},{spoilt}" for loser in ("Bea", "Cy", "Di"))
    path = write("club.csv", "winner,loser,score", "Bea,Ann,8-0", *rows)
    with pytest.raises(NetcordError, match="turned 3 scores into dates, as in line 3"):
        netcord.load(path)


def test_tables_side_by_side_are_both_read(write, results):
    path = write("club.csv", "Winner,Loser,Score,,Winner,Loser,Score", "Ann,Bea,8-1,,Cy,Di,8-2")
    assert results(netcord.load(path)) == [("Ann", "Bea", 8, 1), ("Cy", "Di", 8, 2)]


def test_a_month_tells_a_rematch_from_a_repeat(write, noted):
    rows = (f"{month},Ann,Bea,6-3" for month in ("April", "May", "May"))
    matches = netcord.load(write("club.csv", "month,winner,loser,score", *rows))
    assert noted(matches) == [(4, "left out", "repeated match")]


def season_with(write, *rows):
    regular = (f"2026-{month:02}-14,Ann,Bea,6-1 6-1" for month in range(3, 10))
    return netcord.load(write("club.csv", "date,winner,loser,score", *regular, *rows))


@pytest.mark.parametrize("days", [["2027-06-01"], ["2062-06-01"], ["2027-06-01", "2062-06-01"]])
def test_a_mistyped_year_pushes_no_match_out_of_the_window(write, days):
    matches = season_with(write, *(f"{day},Ann,Cy,6-2 6-{n}" for n, day in enumerate(days)))
    assert netcord.rate(matches).table["games_won"][0] == 12 * (7 + len(days))


def test_a_far_date_is_brought_back_and_a_new_season_is_not(write, noted):
    far = season_with(write, "2062-06-01,Ann,Cy,6-2 6-2")
    assert far.table["date", "season"].max().row(0) == (date(2026, 9, 14), 2026)
    assert noted(far) == [(9, "repaired", "date in the future: taken as the last of the rest")]
    resumed = season_with(write, *(f"2024-06-0{day},Ann,Cy,6-2 6-2" for day in range(1, 5)))
    assert noted(resumed) == []
    ratings = netcord.rate(resumed)
    assert ratings.table["games_won"][0] == 84
    assert ratings.notes[-1].startswith("4 of 11 matches are not dated in these last 52 weeks")


def test_fixtures_without_scores_do_not_move_the_window(write):
    matches = season_with(write, *(f"2027-{month:02}-01,Ann,Cy," for month in range(1, 9)))
    assert netcord.rate(matches).table["games_won"][0] == 84


def test_a_rematch_counts_and_a_repeat_does_not(write, noted):
    days = ("2026-04-01", "2026-04-08", "2026-04-08")
    rows = [f"{day},Ann,Bea,6-1 6-1" for day in days] + ["2026-04-08,Ann,Bea,6-1 6-2"]
    matches = netcord.load(write("club.csv", "date,winner,loser,score", *rows))
    assert noted(matches) == [(4, "left out", "repeated match")]


def test_without_dates_only_the_very_same_sets_are_a_repeat(write, noted):
    rows = ("Ann;Bea;6-3 6-4", "Ann;Bea;6-4 6-3", "Bea;Ann;3:6, 4:6")
    matches = netcord.load(write("club.csv", "player1;player2;score", *rows))
    assert [reason for _, _, reason in noted(matches)] == ["repeated match"]


def test_a_score_without_games_is_mentioned(write):
    matches = netcord.load(write("club.csv", *FORMS["plain"], "Bea Birch,Cy Cole,3-6 4-6"))
    assert matches.audit.notices()[0].startswith("Repaired 1 of 3 rows (score does not show")


@pytest.mark.parametrize(
    "spelling",
    [
        *("2026-04-14", "2026/4/14", "20260414", "14.04.2026", "14/4/26", "4/14/2026", "46126"),
        *("14 April 2026", "14-Apr-26", "Tue, April 14th, 2026", "2026-04-14T18:30:00Z"),
        "4/14/2026 6:30 PM",
    ],
)
def test_date_spellings(write, spelling):
    path = write("club.csv", "date;winner;loser;score", f"{spelling};Ann;Bea;6-1 6-1")
    assert netcord.load(path).table["date"].to_list() == [date(2026, 4, 14)]


def test_dates_that_could_go_either_way(write):
    def sheet(*days):
        return write("club.csv", "date,winner,loser,score", *(f"{d},Ann,Bea,6-1 6-1" for d in days))

    with pytest.raises(NetcordError, match=r"03/04/2026 \(line 2\) could be.*dates=.day-first"):
        netcord.load(sheet("03/04/2026"))
    assert netcord.load(sheet("03/04/2026"), dates="day-first").table["date"][0].month == 4
    assert netcord.load(sheet("03/04/2026"), dates="month-first").table["date"][0].month == 3
    assert netcord.load(sheet("03/04/2026", "13/05/2026")).table["date"][0].month == 4
    with pytest.raises(NetcordError, match="both day-first"):
        netcord.load(sheet("13/04/2026", "04/14/2026"))
    with pytest.raises(NetcordError, match="'14 IV 2026' is not a date"):
        netcord.load(sheet("14 IV 2026"))
    assert netcord.load(sheet("14 IV 2026"), columns={"date": ""}).table["date"][0] is None


def test_similar_names_are_pointed_out_and_only_aliases_merge_them(write):
    names = ("Zoë Marchetti", "Zoe Marchetti", "Priya Venn", "Pryia Venn", "Ivo Ash", "I. Ash")
    others = ("Player 1,Cy Cole", "Player 2,Cy Cole", "Jon Lund,Jan Lund")
    pairs = [*(f"{name},Cy Cole" for name in names), *others]
    rows = (f"{pair},6-{at % 5} 6-0" for at, pair in enumerate(pairs))
    path = write("club.csv", "winner,loser,score", *rows)
    matches = netcord.load(path)
    assert matches.players.height == 11
    assert matches.audit.similar_names.rows() == [
        ("I. Ash", "Ivo Ash"),
        ("Priya Venn", "Pryia Venn"),
        ("Zoe Marchetti", "Zoë Marchetti"),
    ]
    aliases = write("aliases.csv", "zoe marchetti,Zoë Marchetti", "I. Ash,Ivo", "Ivo,Ivo Ash")
    merged = netcord.load(path.parent, aliases=aliases)
    assert set(matches.players["player"]) - set(merged.players["player"]) == {names[1], names[5]}
    assert set(merged.inputs) == {path, aliases}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["a,b", "b,a"], "and then back again"),
        (["a,b", "A,c"], "both 'b' and 'c'"),
        (["a", "b"], "two columns"),
        (["a,b", "c,d", "e,"], "line 3"),
    ],
)
def test_bad_aliases(write, lines, cause):
    with pytest.raises(NetcordError, match=cause):
        netcord.load(write("club.csv", *FORMS["plain"]), aliases=write("aliases.csv", *lines))


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("4-6 6-7(10)", "6-4 7-6(10)"),
        ("46 67(10)", "64 76(10)"),
        ("6:2 3:6 [8:10]", "2:6 6:3 [10:8]"),
    ],
)
def test_the_table_has_every_score_from_the_winners_side(written, kept):
    sheet = pl.DataFrame({"player1": "Ann", "player2": ["Bea", "Cy"], "score": [written, kept]})
    assert netcord.load(sheet).table["score"].to_list() == [kept, kept]


def test_a_winter_league_is_one_event_until_its_summer_break():
    days = ["2025-12-10", "2026-01-14", "2026-10-07"]
    sheet = pl.DataFrame({"date": days, "winner": "Ann", "loser": "Bea", "score": "6-1 6-1"})
    assert netcord.load(sheet).table["event_key"].rle_id().to_list() == [0, 0, 1]
