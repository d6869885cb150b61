import itertools
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest

import netcord
from netcord import NetcordError
from netcord.forecast.knockout.bracket import reach_chances
from netcord.forecast.knockout.preview import likeliest_bracket
from netcord.lists.draws import read_draw


@pytest.fixture(scope="module")
def names(demo):
    return netcord.form(demo).table["player"].to_list()


def test_eight_players_agree_with_enumerating_single_forecasts(demo, names):
    field, options = names[:40:5], {"surface": "clay", "best_of": 5}
    pairs = list(itertools.permutations(field, 2))
    beats = dict(
        zip(pairs, netcord.predict_fixtures(demo, pairs, **options).table["p_a"], strict=True)
    )
    expected = Counter()
    for picks in itertools.product((1, -1), repeat=7):
        queue, chance = list(field), 1.0
        for match, pick in enumerate(picks):
            winner, loser = queue[2 * match : 2 * match + 2][::pick]
            chance *= beats[winner, loser]
            queue.append(winner)
        for player, stage in zip(queue[8:], ["SF"] * 4 + ["F"] * 2 + ["title"], strict=True):
            expected[player, stage] += chance
    table = netcord.draw(demo, field, **options).table
    for player, stage, chance in table.unpivot(["SF", "F", "title"], index="player").iter_rows():
        assert chance == pytest.approx(expected[player, stage], abs=1e-12)


def test_every_round_adds_up_with_byes_qualifiers_and_results(demo, names):
    lines = [
        line for seed in range(32) for line in (names[seed], "BYE", "Qualifier", names[32 + seed])
    ]
    result = netcord.draw(demo, [*lines, f"{names[32]} d. {names[0]} 6-3 6-4"])
    assert result.rounds == ("R64", "R32", "R16", "QF", "SF", "F", "title")
    assert result.table.height == 96
    assert result.table.select(result.rounds).sum().row(0) == pytest.approx(
        [64, 32, 16, 8, 4, 2, 1]
    )
    settled = result.table.sort("line").select("R64", "R32").head(3)
    assert settled.rows() == [(1, 0), (0, 0), (1, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "Al Fox (1)\nBYE\nQualifier\nBé Roy\nBé Roy d. Al Fox\n",
        "# Top\n1. [1] Al Fox (ESP)\n2. bye\n\n3. (Q)\n4. Bé Roy [WC]\n"
        "F: Bé Roy def. Al Fox (1) 6-4, 7-6(5)",
        "Al Fox [1] v Bye\nQ1 vs Bé Roy\nBé Roy beat Al Fox w/o\n",
        "Open\nPosition;Seed;Player;Nation\n2;;BYE;\n1.0;1.0;Al Fox;ESP\n3;;Q;\n4;;Bé Roy;\n"
        ";;Bé Roy d Al Fox;",
        "1,Al Fox (1)\n2,-\n3,Qualifier/Lucky Loser\n4,Bé Roy\n,Bé Roy bt Al Fox 64 76\n",
        "Seed,First name,Surname\n1,Al,Fox\n,,BYE\n,,Qualifier\n,Bé,Roy\nBé Roy d. Al Fox\n",
    ],
)
def test_draws_as_people_type_them(tmp_path, text):
    (tmp_path / "draw.txt").write_text(text, encoding="utf-8")
    written = read_draw(tmp_path / "draw.txt")
    assert [each.kind for each in written.entrants] == ["player", "bye", "qualifier", "player"]
    assert [(each.name, each.seed) for each in written.entrants[::3]] == [
        ("Al Fox", 1),
        ("Bé Roy", None),
    ]
    assert [each.names for each in written.results] == [("Bé Roy", "Al Fox")]


@pytest.mark.parametrize("position", ["1", "5", "#REF!", ""])
def test_a_faulty_position_is_refused(position):
    sheet = pl.DataFrame({"position": ["1", position, "3", "4"], "player": list("WXYZ")})
    with pytest.raises(NetcordError, match="line 2: the position is"):
        read_draw(sheet)


def test_an_initial_is_not_a_result():
    written = read_draw(["Medvedev D. (3)", "Shapovalov D.", "Medvedev D. d. Shapovalov D."])
    assert written.results[0].names == ("Medvedev D.", "Shapovalov D.")
    assert len(written.entrants) == 2


def test_a_title_is_passed_over_and_a_newcomer_can_win(demo, names):
    result = netcord.draw(demo, ["Xqz Cup 2026", names[0], "Jo Xqz (new)", f"Xqz d. {names[0]}"])
    assert result.table.select("player", "title").rows() == [("Jo Xqz", 1), (names[0], 0)]
    assert result.notes == ("Line 1: read as a title.",)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("{0}|{1}|{2}", "3 lines, not 2 or 4"),
        ("{0}|{1}|{2}|{0}", "Line 4: .* twice"),
        ("{0}|BYE", "at least two players"),
        ("{0}|Xqz", "Line 2: No player"),
        ("{0}|{1}|{0} d. {2}", "Line 3: .* not in the draw"),
        ("{0}|{1}|{0} d. {0}", "cannot beat"),
        ("{0}|{1}|{0} d. {1}|{1} d. {0}", "Line 4: this and an earlier result"),
        ("{0}|{1}|{2}|{3}|{0} d. {1}|{2} d. {1}", "Line 6: this and an earlier result"),
        ("|".join(["Q"] * 2048), "from 2 to 1,024"),
    ],
    ids=lambda value: value[:30],
)
def test_impossible_draws_are_refused(demo, names, lines, message):
    with pytest.raises(NetcordError, match=message):
        netcord.draw(demo, lines.format(*names).split("|"))


def test_draw_command_reads_a_workbook(cli, demo, names, tmp_path):
    lines = [names[0], "BYE", names[1], names[2]]
    pl.DataFrame({"draw": lines}).write_excel(tmp_path / "draw.xlsx", include_header=False)
    shown = cli("draw", tmp_path / "draw.xlsx", "--demo")
    assert shown.code == 0, shown.err
    assert f"{netcord.draw(demo, lines).table['title'][0]:.1%}" in shown.out
    assert "✓  " in shown.out


def test_a_draw_holds_its_bracket_quarter_finals_and_luck(demo):
    model = netcord.forecaster(demo)
    ranked = model.form().table["player"]
    players = [*ranked[:2], *ranked[100:113], "BYE"]
    result = model.draw([*players, f"{players[3]} d. {players[2]}"])
    first = result.bracket.filter(round="R16")
    assert first["player"].to_list() == [*players[:-1], None]
    assert result.bracket.filter(round="QF", place=2).select("line", "chance").row(0) == (4, 1)
    assert result.bracket["chance"][-1] == result.table["title"][0]
    quarter = result.quarter_finals.filter(quarter=1)
    assert set(quarter["player_a"]) == set(players[:2])
    assert set(quarter["player_b"]) == {players[3]}
    assert quarter["chance"].sum() == pytest.approx(1)
    # The two best meet at once, which costs both a round and helps the rest.
    assert set(result.luck.sort("wins_gain")["player"][:2]) == set(players[:2])
    assert result.luck.select("title_gain", "wins_gain").sum().row(0) == pytest.approx((0, 0))
    assert list(result.charts()) == ["title_odds", "luck"]


@pytest.mark.parametrize("dtype", [object, "str", "string"])
def test_what_pandas_holds_for_a_blank_is_no_name(demo, names, dtype):
    with pytest.raises(NetcordError, match="Line 2 has no name"):
        netcord.draw(demo, pd.Series([names[0], None, names[1]], dtype=dtype))


def test_a_record_is_not_read_as_its_keys(demo, names):
    with pytest.raises(NetcordError, match="records as a frame"):
        netcord.predict_fixtures(demo, [{"player_a": names[0], "player_b": names[1]}])


def test_the_likeliest_bracket_sends_on_only_those_who_are_in_the_match():
    # Ann usually survives the first round and Bea seldom does, but only Bea can win the final.
    beats = np.array([[0, 0.6, 0.1, 0.1], [0.4, 0, 1, 1], [0.9, 0, 0, 0.6], [0.9, 0, 0.4, 0]])
    entries = pl.DataFrame({"line": [1, 2, 3, 4], "player": ["Ann", "Bea", "Cat", "Dee"]})
    reach = reach_chances(beats, np.full(4, True))
    bracket = likeliest_bracket(entries, reach, ["SF", "F", "title"])
    assert bracket["player"][4:].to_list() == ["Bea", "Cat", "Bea"]
    assert bracket["chance"][4:].to_list() == pytest.approx([0.4, 0.6, 0.4])


@pytest.mark.parametrize("seed", range(5))
def test_every_place_is_filled_from_the_two_before_it(seed):
    upper = np.triu(np.random.default_rng(seed).random((32, 32)), 1)
    reach = reach_chances(upper + np.tril(1 - upper.T, -1), np.full(32, True))
    bracket = likeliest_bracket(pl.DataFrame({"line": range(32)}), reach, list("abcdef"))
    rounds = [each["line"] for each in bracket.partition_by("round", maintain_order=True)]
    for earlier, later in itertools.pairwise(rounds):
        assert all(line in earlier[2 * at : 2 * at + 2] for at, line in enumerate(later))
    assert rounds[-1].item() == reach[:, -1].argmax()


def test_nobody_who_is_out_is_shown_with_a_chance(demo):
    players = netcord.form(demo).table["player"][:16].to_list()
    # A semi-final's result alone puts out seven players, without saying when six of them lost.
    result = netcord.draw(demo, [*players, f"{players[6]} d. {players[1]}"])
    out = set(players[:8]) - {players[6]}
    sections = {section.name: section for section in result.description.sections}
    slots = [slot for _, each in sections["bracket"].brackets[0].rounds for slot in each]
    assert {slot.chance for slot in slots if slot.name in out} == {""}
    assert all(slot.chance for slot in slots[16:] if slot.name in players[8:])
    for table in (table for section in sections.values() for table in section.tables):
        for row in table.rows(0, 16):
            cells = list(row)
            assert not (out & set(cells) and "%" in "".join(cells)), cells
    assert result.quarter_finals["quarter"].unique().sort().to_list() == [3, 4]


@pytest.fixture(scope="module")
def late_joiner():
    """Cy Young stops in January, and Di Prince first plays in June."""
    return netcord.load(
        pl.DataFrame(
            {
                "Date": ["2024-01-05", "2024-01-06", "2024-05-20", "2024-06-20"],
                "Winner": ["Ann Lee", "Bea Ray", "Ann Lee", "Di Prince"],
                "Loser": ["Cy Young", "Cy Young", "Bea Ray", "Ann Lee"],
                "Score": "6-3 6-4",
            }
        )
    )


def test_a_player_who_first_plays_after_the_cut_off_is_a_newcomer(late_joiner):
    model = netcord.forecaster(late_joiner, as_of="2024-06-01")
    named, marked = (
        model.draw([name, "Ann Lee", "Bea Ray", "BYE"]) for name in ("di prince", "Di Prince (new)")
    )
    assert named.table.equals(marked.table)
    assert "Di Prince has no match in the results used, and is rated as new." in named.notes
    with pytest.raises(NetcordError, match="Di Prince has no match among those chosen"):
        netcord.player(late_joiner, "Di Prince", end="2024-06-01")


def test_only_those_still_in_the_draw_are_said_to_have_been_away(late_joiner):
    lines = ["Cy Young", "Di Prince", "Ann Lee", "BYE"]
    away = "Cy Young has no match in the data since 6 January 2024."
    assert away in netcord.draw(late_joiner, lines).notes
    assert away not in netcord.draw(late_joiner, [*lines, "Prince d. Young"]).notes
