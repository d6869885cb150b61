"""The ways in which people keep results, each with the matches that it holds."""

import json
import re
import zipfile
from ast import literal_eval
from datetime import date
from itertools import permutations

import polars as pl
import pytest
import xlsxwriter

import netcord
from netcord import NetcordError

SINGLES = ["Ann d. Bea 12-3", "Cy d. Ann 12-7"]
DOUBLES = ["Ann/Bea d. Cy/Di 12-3", "Bea/Di d. Ann/Cy 12-7"]
OWN_SIDE = ("Ann,Bea,6-1 6-2", "Ann,Cy,3-6 4-6")
WINNERS_SIDE = ("Ann,Bea,6-1 6-2", "Ann,Cy,6-3 6-4")


def beside(rows, header, *cells):
    """The two singles, with more columns after their scores."""
    return SINGLES, f"P1,P2,Score,{header}", *map(",".join, zip(rows, cells, strict=True))


KINDS = {
    "sets won, in one cell": beside(WINNERS_SIDE, "Sets", "2-0", "0-2"),
    "each side's sets": beside(WINNERS_SIDE, "P1 sets,P2 sets", "2,0", "0,2"),
    "each side's games": beside(WINNERS_SIDE, "P1 games,P2 games", "12,3", "7,12"),
    "a flag for each side": beside(WINNERS_SIDE, "P1 won,P2 won", "1,0", "0,1"),
    "a tick for each side": beside(WINNERS_SIDE, "P1 win,P2 win", "x,", ",x"),
    "a tick or a blank": beside(WINNERS_SIDE, "P1 win", "x", ""),
    "a numbered winner's flag": beside(WINNERS_SIDE, "Player 2 winner", "false", "true"),
    "the away winner's flag": beside(WINNERS_SIDE, "away_winner", "false", "true"),
    "verdicts in pictures": beside(WINNERS_SIDE, "Result", "✅", "❌"),
    "verdicts in Dutch": beside(WINNERS_SIDE, "Uitslag", "gewonnen", "verloren"),
    "verdicts in French letters": beside(WINNERS_SIDE, "V/D", "V", "D"),
    "a defended place": beside(WINNERS_SIDE, "Outcome", "Challenger won", "Defended"),
    "a pet name": beside(WINNERS_SIDE, "Winner", "Annie", "Cy"),
    "bets": beside(OWN_SIDE, "Pick,Result", "Bea,Loss", "Cy,Win"),
    "the team's result": beside(OWN_SIDE, "Team result", "L", "L"),
    "the women's draw": beside(OWN_SIDE, "Section", "W", "W"),
    "a later withdrawal": beside(OWN_SIDE, "Notes", "Ann withdrew after the match", ""),
    "winners in the notes": beside(WINNERS_SIDE, "Notes", "Ann won", "Cy won"),
    "ticks under W and L": beside(WINNERS_SIDE, "W,L", "X,", ",X"),
    "games set apart by spaces": (SINGLES, "P1,P2,Score", "Ann,Bea,6 1 6 2", "Ann,Cy,3 6 4 6"),
    "games joined by commas": (SINGLES, "P1,P2,Score", 'Ann,Bea,"6,1;6,2"', 'Ann,Cy,"3,6;4,6"'),
    "games joined by x": (SINGLES, "P1,P2,Score", "Ann,Bea,6x1 6x2", "Ann,Cy,3x6 4x6"),
    "sets under unknown headers": (SINGLES, "P1,P2,1st,2nd", "Ann,Bea,6-1,6-2", "Ann,Cy,3-6,4-6"),
    "sets as pairs of numbers": (
        SINGLES,
        *("P1,P2,Set 1,Set 2", 'Ann,Bea,"(6, 1)","(6, 2)"', 'Ann,Cy,"(3, 6)","(4, 6)"'),
    ),
    "each side's games with slashes": (
        SINGLES,
        *("P1,P2,P1 score,P2 score", "Ann,Bea,6/6,1/2", "Ann,Cy,3/4,6/6"),
    ),
    "a last set to love": (
        ["Ann d. Bea 15-7"],
        *("P1,P2,P1 score,P2 score", 'Ann,Bea,"3,6,6","6,1,0"'),
    ),
    "a full score beside games in all": (
        SINGLES,
        *("P1,P2,Tulos,Games", "Ann,Bea,6-1 6-2,12-3", "Ann,Cy,3-6 4-6,7-12"),
    ),
    "sets as periods": (
        SINGLES,
        "home,away,home_score,away_score,home_period1,away_period1,home_period2,away_period2",
        *("Ann,Bea,2,0,6,1,6,2", "Ann,Cy,0,2,3,6,4,6"),
    ),
    "records in a cell": (
        SINGLES,
        "home,away,sets",
        """Ann,Bea,"[{'away': 1, 'home': 6}, {'away': 2, 'home': 6}]\"""",
        """Ann,Cy,"[{'away': 6, 'home': 3}, {'away': 6, 'home': 4}]\"""",
    ),
    "a winner named by role": (
        ["Bea d. Ann 12-3", "Ann d. Cy 12-7", "Cy d. Bea 12-0"],
        *("Challenger,Defender,Winner,Score", "Ann,Bea,Defender,6-1 6-2"),
        *("Ann,Cy,Challenger,6-3 6-4", "Cy,Bea,Challenger,6-0 6-0"),
    ),
    "a winner beside unknown headers": (
        SINGLES,
        *("Isäntä,Kutsuttu,Score,Winner", "Ann,Bea,6-1 6-2,Ann", "Ann,Cy,6-3 6-4,Cy"),
    ),
    "a bulleted list under a title": (
        SINGLES,
        *("Results so far", "- Ann def. Bea 6-1, 6-2 (windy)", "- Cy def. Ann 6-3, 6-4"),
    ),
    "a grid with a column for each set": (
        SINGLES,
        *(",Ann,,Bea,,Cy,", "Ann,,,6-1,6-2,3-6,4-6", "Bea,1-6,2-6,,,,", "Cy,6-3,6-4,,,,"),
    ),
    "a grid of each row's games in each set": (
        SINGLES,
        *(",Ann,,Bea,,Cy,,Won", "Ann,,,6,6,3,4,1", "Bea,1,2,,,,,0", "Cy,6,6,,,,,1"),
    ),
    "a grid of games for and against": (
        ["Ann d. Bea 8-3", "Cy d. Ann 8-5"],
        *(",Ann,,Bea,,Cy,", "Ann,,,8,3,5,8", "Bea,3,8,,,,", "Cy,8,5,,,,"),
    ),
    "scorecards with partners one above the other": (
        DOUBLES,
        *("Ann / Bea,6,6", "vs.,,", "Cy / Di,1,2", ""),
        *("Cy,,", "Ann,3,4", "vs.,,", "Bea,6,6", "Di,,"),
    ),
    "a match tiebreak without its loser's points": (
        ["Ann d. Bea 12-3", "Cy d. Ann 10-10"],
        *("P1,P2,Score", "Ann,Bea,6-1 6-2", "Ann,Cy,6-3 4-6 x-10"),
    ),
    "sets joined by underscores": (SINGLES, "P1,P2,Score", "Ann,Bea,6-1_6-2", "Ann,Cy,3-6_4-6"),
    "a sentence beside the players": (
        SINGLES,
        *("P1,P2,Result", "Ann,Bea,Ann d. Bea 6-1 6-2", "Ann,Cy,Cy d. Ann 6-3 6-4"),
    ),
    "pairs as a database saves them": (
        DOUBLES,
        *(
            "Winners;Losers;Score",
            "{Ann,Bea};('Cy', 'Di');6-1 6-2",
            "{Bea,Di};('Ann', 'Cy');6-3 6-4",
        ),
    ),
    "names in katakana": (
        ["アン・アッシュ d. ベア・バーチ 12-3"],
        *("選手1,選手2,スコア", "アン・アッシュ,ベア・バーチ,6-1 6-2"),
    ),
    "a player called Drew": (
        ["Drew d. Bea 12-3", "Cy d. Drew 12-7"],
        *(",Drew,Bea,Cy", "Drew,,6-1 6-2,3-6 4-6", "Bea,,,", "Cy,,,"),
    ),
    "a header above each match": (
        SINGLES,
        *("Match 1,Set 1,Set 2", "Ann,6,6", "Bea,1,2", "Match 2,Set 1,Set 2", "Ann,3,4", "Cy,6,6"),
    ),
    "partners numbered under unknown words": (
        [*DOUBLES, "Bea/Cy d. Ann/Di 12-0", "Cy/Di d. Ann/Bea 12-1"],
        *("Red 1,Red 2,Blue 1,Blue 2,Score", "Ann,Bea,Cy,Di,6-1 6-2", "Ann,Cy,Bea,Di,3-6 4-6"),
        *("Di,Ann,Cy,Bea,0-6 0-6", "Di,Cy,Bea,Ann,6-0 6-1"),
    ),
    "Korean headers": (
        DOUBLES,
        *("승자1,승자2,패자1,패자2,스코어", "Ann,Bea,Cy,Di,6:1 6:2", "Bea,Di,Ann,Cy,6:3 6:4"),
    ),
    "a partner after both opponents": (
        DOUBLES,
        *("Name,Opponent,Partner,Score", "Ann,Cy / Di,Bea,6-1 6-2", "Ann,Bea / Di,Cy,3-6 4-6"),
    ),
    "partners joined by a hyphen": (
        DOUBLES,
        *("Team 1,Team 2,Score", "Ann-Bea,Cy-Di,6-1 6-2", "Cy-Ann,Bea-Di,3-6 4-6"),
    ),
    "fixed pairs of full names": (
        ["Ann Ash/Bea Birch d. Cy Cole/Di Dale 12-3"],
        *("Home,Away,Score", "Ann Ash - Bea Birch,Cy Cole - Di Dale,6-1 6-2"),
    ),
    "surnames with a hyphen": (
        ["Ann Ash-Elm d. Bea 12-3", "Cy Elm-Ash d. Di 12-7", "Bea d. Di 12-0"],
        *("P1,P2,Score", "Ann Ash-Elm,Bea,6-1 6-2", "Di,Cy Elm-Ash,3-6 4-6", "Bea,Di,6-0 6-0"),
    ),
    "games given to each partner": (
        ["Ann/Bea d. Cy/Di 6-2", "Bea/Di d. Ann/Cy 5-3"],
        "Player A,Player B,Player C,Player D,A score,B score,C score,D score",
        *("Ann,Bea,Cy,Di,6,6,2,2", "Ann,Cy,Bea,Di,3,3,5,5"),
    ),
    "unknown words in a header of two rows": (
        DOUBLES,
        *("Team 1,,Team 2,,Sets,", "Palista 1,Palista 2,Palista 3,Palista 4,Set 1,Set 2"),
        *("Ann,Bea,Cy,Di,6-1,6-2", "Ann,Cy,Bea,Di,3-6,4-6"),
    ),
    "games under Points": (SINGLES, "P1,P2,Points 1,Points 2", "Ann,Bea,12,3", "Cy,Ann,12,7"),
    "a retiree after a dash": (
        ["Bea d. Ann 4-8", "Cy d. Ann 12-7"],
        *(
            "P1,P2,Score,Status",
            "Ann,Bea,6-3 2-1,Finished / retired - Ann",
            "Ann,Cy,3-6 4-6,Finished",
        ),
    ),
    "a remark after the score": (
        SINGLES,
        "P1,P2,Score",
        "Ann,Bea,6-1 6-2 (video)",
        "Ann,Cy,3-6 4-6",
    ),
    "long sets without dashes": (["Ann d. Bea 32-26"], "Winner,Loser,Score", "Ann,Bea,108 1614 64"),
    "each side's own score, beside its team": (
        SINGLES,
        "TeamA,TeamB,PlayerA,PlayerB,ScoreA,ScoreB",
        *("Elm,Oak,Ann,Bea,6-1 6-2,1-6 2-6", "Elm,Ash,Ann,Cy,3-6 4-6,6-3 6-4"),
    ),
    "sets not played as -1": (
        SINGLES,
        "p1,p2,a1,b1,a2,b2,a3,b3",
        "Ann,Bea,6,1,6,2,-1,-1",
        "Ann,Cy,3,6,4,6,-1,-1",
    ),
    "players by their ids alone": (
        ["11 d. 12 12-3", "13 d. 11 12-7"],
        *("player1_id,player2_id,winner_id,score", "11,12,11,6-1 6-2", "11,13,13,6-3 6-4"),
    ),
    "names in parts, headed first and last": (
        ["Ann Ash d. Bea Birch 12-3"],
        "p1_first,p1_last,p2_first,p2_last,score",
        "Ann,Ash,Bea,Birch,6-1 6-2",
    ),
    "a program's lists": (
        DOUBLES[:1],
        "Winners;Losers;Score",
        "['Ann', 'Bea'];['Cy', 'Di'];[[6, 1], [6, 2]]",
    ),
    "doubles listed under each partner": (
        [SINGLES[0], DOUBLES[0]],
        *("Player,Opponent,Score", "Ann,Bea,6-1 6-2", "Ann,Cy / Di,6-1 6-2", "Bea,Cy / Di,6-1 6-2"),
    ),
    "scorecards, two abreast": (
        SINGLES,
        "Players,Score,Won,Score,Won,Games,,Players,Score,Won,Score,Won,Games",
        *("Ann,6,1,6,1,12,,Ann,3,0,4,0,7", "vs.,,,,,,,vs", "Bea,1,0,2,0,3,,Cy,6,1,6,1,12"),
    ),
    "pairs who go by initials": (
        ["AA/BB d. CC/DD 12-3"],
        "P1,P2,P3,P4,Score",
        "AA,BB,CC,DD,6-1 6-2",
    ),
    "ditto marks": (SINGLES, "P1,P2,Score", "Ann,Bea,6-1 6-2", "'',Cy,3-6 4-6"),
    "a name above a run of rows": (
        [*SINGLES, "Di d. Bea 12-0", "Di d. Cy 12-1"],
        "Player,Opponent,Score",
        *("Ann,Bea,6-1 6-2", ",Cy,3-6 4-6", "Di,Bea,6-0 6-0", ",Cy,6-0 6-1"),
    ),
    "a dash between opponents": (SINGLES, "Match,Score", "Ann - Bea,6-1 6-2", "Ann - Cy,3-6 4-6"),
    "lists of games": (
        SINGLES,
        *("P1,P2,score1,score2", 'Ann,Bea,"[6, 6]","[1, 2]"', 'Ann,Cy,"[3, 4]","[6, 6]"'),
    ),
    "the score beside the winner": (
        SINGLES,
        *("Home,Home score,Away,Away score", "Ann,6-1 6-2,Bea,", "Ann,,Cy,6-3 6-4"),
    ),
    "each side's games, joined by dashes": (
        SINGLES,
        *("P1,P1 score,P2,P2 score", "Ann,6-6,Bea,1-2", "Ann,3-4,Cy,6-6"),
    ),
    "a row a set": (
        SINGLES,
        "P1,P2,Set,P1 games,P2 games",
        *("Ann,Bea,1,6,1", "Ann,Bea,2,6,2", "Ann,Cy,1,3,6", "Ann,Cy,2,4,6"),
    ),
    "a nation now and then": (SINGLES, "P1,P2,Score", "Ann (GBR),Bea,6-1 6-2", "Ann,Cy,3-6 4-6"),
    "ratings after names": (
        SINGLES,
        *("Winner,Loser,Score", "Ann (4.0),No. 3 Bea,6-1 6-2", "Cy (UTR 6.21),Ann (4.5),6-3 6-4"),
    ),
    "places before names": (
        SINGLES,
        *("Winner,Loser,Score", "1. Ann,2. Bea,6-1 6-2", "1. Cy,2. Ann,6-3 6-4"),
    ),
    "a fuller column of the same names": (
        SINGLES,
        "winner,winner_player_name,loser,loser_player_name,score",
        *("Ann,Ann,Bea,Bea,6-1 6-2", "Cy,,Ann,,6-3 6-4"),
    ),
    "each match under both players": (
        SINGLES,
        "id,player,opponent,score",
        *("1,Ann,Bea,6-1 6-2", "2,Bea,Ann,1-6 2-6", "3,Ann,Cy,3-6 4-6", "4,Cy,Ann,6-3 6-4"),
    ),
    "partners in the row below": (
        DOUBLES,
        *("Court,Home,Away,Score", "1,Ann,Cy,6-1 6-2", ",Bea,Di,", "2,Bea,Ann,6-3 6-4", ",Di,Cy,"),
    ),
    "pairs in Spanish": (
        DOUBLES,
        *("Ganador,Perdedor,Score", "Ann y Bea,Cy y Di,6-1 6-2", "Bea y Di,Ann y Cy,6-3 6-4"),
    ),
    "a winner's id": (
        SINGLES,
        "player1_id,player1_name,player2_id,player2_name,winner_id,score",
        *("1,Ann,2,Bea,1,6-1 6-2", "1,Ann,3,Cy,3,6-3 6-4"),
    ),
    "a winning team": (
        SINGLES,
        "Home,Away,Player 1,Player 2,Winning team,Score",
        *("Elm,Oak,Ann,Bea,Elm,6-1 6-2", "Elm,Oak,Ann,Cy,Oak,6-3 6-4"),
    ),
    "a flag for the second player": (
        SINGLES,
        *("player_a,player_b,player_b_wins,score", "Ann,Bea,0,6-1 6-2", "Ann,Cy,1,6-3 6-4"),
    ),
    "a form's questions": (
        SINGLES,
        "What is your name?,Who did you play?,Did you win?,Enter the score",
        *("Ann,Bea,Yes,6-1 6-2", "Ann,Cy,No,6-3 6-4"),
    ),
    "sentences for verdicts": (
        SINGLES,
        *("P1,P2,Score,Result", "Ann,Bea,6-1 6-2,Ann won", "Ann,Cy,6-3 6-4,Cy def. Ann"),
    ),
    "marks and seeds": (
        SINGLES,
        *("P1,P2,Score", "[1] Ann (W),Bea (Q),6-1 6-2", "Ann [2],Cy (W),6-3 6-4"),
    ),
    "no header": (SINGLES, "14,Ann,Bea,6-1 6-2,75,2026-1", "15,Ann,Cy,3-6 4-6,90,2026-2"),
    "a line a match": (SINGLES, "Ann d. Bea 6-1, 6-2", "Cy d. Ann 6-3, 6-4"),
    "a row a player": (
        SINGLES,
        *("Match,Player,Set 1,Set 2", "1,Ann,6,6", "1,Bea,1,2", "2,Ann,3,4", "2,Cy,6,6"),
    ),
    "each player's sets in a cell": (
        SINGLES,
        *("Player,Score,Player,Score", "Ann,6 6,Bea,1 2", "Ann,3 4,Cy,6 6"),
    ),
    "sets and sides by number": (
        SINGLES,
        "Player1,Player2,Result,ACE.1,ST1.1,ST2.1,ST3.1,ACE.2,ST1.2,ST2.2,ST3.2",
        *("Ann,Bea,1,9,6,6,NA,4,1,2,NA", "Ann,Cy,0,2,3,4,NA,7,6,6,NA"),
    ),
    "statistics that look like sets": (
        SINGLES,
        "winner_name,loser_name,score,w_1stWon,w_2ndWon,l_1stWon,l_2ndWon",
        *("Ann,Bea,6-1 6-2,30,12,21,9", "Cy,Ann,6-3 6-4,33,11,25,8"),
    ),
    "each player's club": (
        SINGLES,
        "Player 1,Player 1 Club,Player 2,Player 2 Club,Score",
        *("Ann,Elm,Bea,Oak,6-1 6-2", "Ann,Elm,Cy,Oak,3-6 4-6"),
    ),
    "one header over every set": (
        SINGLES,
        *("Home,Away,Score,,,", "Ann,Bea,6,1,6,2", "Ann,Cy,3,6,4,6"),
    ),
    "a header over each side's sets": (
        SINGLES,
        *("Home,Score,,Away,Score,", "Ann,6,6,Bea,1,2", "Ann,3,4,Cy,6,6"),
    ),
    "more games but fewer sets": (
        ["Ann d. Bea 12-3", "Cy d. Ann None-None"],
        *("P1,P2,Sets,Games", "Ann,Bea,2-0,12-3", "Ann,Cy,1-2,16-14"),
    ),
    "a table beside": (
        SINGLES,
        *("Winner,Loser,Score,,Player,Points", "Ann,Bea,6-1 6-2,,Cy,3", "Cy,Ann,6-3 6-4,,Ann,3"),
    ),
    "a grid in another order": (
        SINGLES,
        *(",Cy,Ann,Bea", "Ann,3-6 4-6,X,6-1 6-2", "Bea,,1-6 2-6,X", "Cy,X,,"),
    ),
    "a grid with a nickname, over a list": (
        SINGLES,
        *(",Ann,Buzz,Cy", "Ann,,6-1 6-2,", "Bea,,,", "Cy,,,", "", "Winner,Loser,Score"),
        "Cy,Ann,6-3 6-4",
    ),
    "a grid of home and away": (
        ["Ann d. Bea 12-3", "Bea d. Ann 12-7"],
        *(",Ann,Bea", "Ann,,6-1 6-2", "Bea,6-3 6-4,"),
    ),
    "a player's own log": (
        ["club d. Bea 12-3", "Cy d. club 12-7"],
        *("Opponent,Result,Score", "Bea,W,6-1 6-2", "Cy,L,3-6 4-6"),
    ),
    "surname first": (
        ["Ash, Ann d. Van Dam, Jo Anne 12-3", "Cole, Cy d. Ash, Ann 12-7"],
        *("Winner;Loser;Score", "Ash, Ann;Van Dam, Jo Anne;6-1 6-2", "Cole, Cy;Ash, Ann;6-3 6-4"),
    ),
    "forenames and surnames": (
        ["Ann Ash d. Bea Birch 12-3"],
        "Winner first name,Winner last name,Loser first name,Loser last name,Score",
        "Ann,Ash,Bea,Birch,6-1 6-2",
    ),
    "four numbered players": (
        DOUBLES,
        *("P1,P2,P3,P4,Score", "Ann,Bea,Cy,Di,6-1 6-2", "Ann,Cy,Bea,Di,3-6 4-6"),
    ),
    "teams and seats by number": (
        DOUBLES,
        "team_1_1,team_1_2,team_2_1,team_2_2,score_team_1,score_team_2",
        *("Ann,Bea,Cy,Di,12,3", "Ann,Cy,Bea,Di,7,12"),
    ),
    "a header of two rows": (
        DOUBLES,
        *("Winners,,Losers,,", "Player 1,Player 2,Player 1,Player 2,Score"),
        *("Ann,Bea,Cy,Di,6-1 6-2", "Bea,Di,Ann,Cy,6-3 6-4"),
    ),
    "pairs with a dash": (
        DOUBLES,
        *("Match,Score", "Ann - Bea v Cy - Di,6-1 6-2", "Ann - Cy v Di - Bea,3-6 4-6"),
    ),
    "doubles below singles": (
        [SINGLES[0], DOUBLES[0]],
        *("Winner,Loser,Score", "Ann,Bea,6-1 6-2", "", "Doubles"),
        *("Winner 1,Winner 2,Loser 1,Loser 2,Score", "Ann,Bea,Cy,Di,6-1 6-2"),
    ),
    "notes that name the loser": (
        ["Bea d. Ann 4-8", "Cy d. Ann 1-8", "Ann d. Di 12-6"],
        *("P1,P2,Score,Notes", "Ann,Bea,6-3 2-1,Ann retired with cramp"),
        *("Ann,Cy,6-1 2-0 Ann ret.,", "Ann,Di,6-3 6-3,Di won the toss"),
    ),
    "rematches with neither date nor score": (
        ["Ann d. Bea None-None"] * 2,
        *("Winner,Loser", "Ann,Bea", "Ann,Bea"),
    ),
}
# Each with the settings that its refusal offers, and what they give.
DOUBTS = {
    "away before home": (
        ("Away,Home,Score", *OWN_SIDE),
        [SINGLES, ["Bea d. Ann 12-3", "Ann d. Cy 12-7"]],
    ),
    "each side's points": (
        ("P1,P2,Score,P1 pts,P2 pts", "Ann,Bea,6-1 6-2,3,0", "Ann,Cy,6-3 6-4,1,3"),
        [SINGLES, ["Ann d. Bea 12-3", "Ann d. Cy 12-7"]],
    ),
    "each side's change of rating": (
        ("P1,P2,Score,P1 Elo,P2 Elo", "Ann,Bea,6-1 6-2,+9,-9", "Ann,Cy,6-3 6-4,-4.5,+4.5"),
        [SINGLES, ["Ann d. Bea 12-3", "Ann d. Cy 12-7"]],
    ),
    "a column that names a player": (
        ("P1,P2,Score,Laimėtojas", "Ann,Bea,6-1 6-2,Ann", "Ann,Cy,6-3 6-4,Cy"),
        (SINGLES, ["Ann d. Bea 12-3", "Ann d. Cy 12-7"]),
    ),
    "winners counted from 0 or 1": (
        ("P1,P2,Score,Winner", "Ann,Bea,6-1 6-2,1", "Ann,Cy,6-3 6-4,0"),
        (SINGLES, ["Bea d. Ann 12-3", "Ann d. Cy 12-7"]),
    ),
    "more players": (
        ("Winner,With,Loser,Mit,Score", "Ann,Bea,Cy,Di,6-1 6-2", "Bea,Di,Ann,Cy,6-3 6-4"),
        (DOUBLES, ["Ann d. Cy 12-3", "Bea d. Ann 12-7"]),
    ),
}


def told(matches):
    names = matches.players["player"]

    def side(row, side):
        keys = (row[f"{side}_key"], row[f"{side}_partner_key"])
        return "/".join(names[key] for key in keys if key is not None)

    assert matches.audit.read == matches.audit.used + matches.audit.left_out
    return sorted(
        f"{side(row, 'winner')} d. {side(row, 'loser')} {row['winner_games']}-{row['loser_games']}"
        for row in pl.concat([matches.table, matches.other_discipline]).iter_rows(named=True)
    )


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_read(write, kind):
    expected, *lines = KINDS[kind]
    assert told(netcord.load(write("club.csv", *lines))) == sorted(expected)


@pytest.mark.parametrize("doubt", DOUBTS)
def test_a_refusal_offers_settings_that_work(write, doubt):
    lines, readings = DOUBTS[doubt]
    path = write("club.csv", *lines)
    with pytest.raises(NetcordError, match=lines[0].replace(",", ", ")) as refusal:
        netcord.load(path)
    offers = map(literal_eval, re.findall(r"columns=(\{.*?\})", str(refusal.value)))
    offered = [told(netcord.load(path, columns=each)) for each in offers]
    assert all(sorted(each) in offered for each in readings)
    assert len({tuple(each) for each in offered}) == len(offered)


def test_a_grid_of_winners_scores_is_refused(write):
    with pytest.raises(NetcordError, match="'6-1 6-2' for both Ann and Bea"):
        netcord.load(write("box.csv", ",Ann,Bea", "Ann,,6-1 6-2", "Bea,6-1 6-2,"))


def test_nested_records_and_json_lines(write):
    records = [
        {"winners": ["Ann", "Bea"], "losers": ["Cy", "Di"], "sets": [[6, 1], [6, 2]]},
        {"winners": ["Bea", "Di"], "losers": ["Ann", "Cy"], "sets": [[6, 3], [6, 4]]},
    ]
    assert told(netcord.load(write("a.json", json.dumps({"matches": records})))) == DOUBLES
    assert told(netcord.load(write("a.jsonl", *map(json.dumps, records)))) == DOUBLES
    with pytest.raises(NetcordError, match=r"a\.json, line 2: the JSON is damaged"):
        netcord.load(write("a.json", json.dumps(records)[:-1]))


def test_scores_listed_under_their_players_names(write):
    scores = {"Ann vs Bea": "6-1 6-2", "Ann vs Cy": "3-6 4-6"}
    assert told(netcord.load(write("a.json", json.dumps(scores)))) == SINGLES


@pytest.mark.parametrize(
    "records",
    [
        {"Ann": {"Bea": "6-1 6-2", "Cy": "3-6 4-6"}, "Bea": {}, "Cy": {}},
        [{"scores": {"Ann": [6, 6], "Bea": [1, 2]}}, {"scores": {"Ann": [3, 4], "Cy": [6, 6]}}] * 2
        + [{"scores": {"Bea": [], "Cy": []}}],
        {
            "players": {"u1": "Ann", "u2": "Bea", "u3": "Cy"},
            "matches": [
                {"home": "u1", "away": "u2", "score": "6-1 6-2"},
                {"home": "u1", "away": "u3", "score": "3-6 4-6"},
            ],
        },
        {
            "ratings": {name: {"history": [{"opponent": "Ann", "won": True}]} for name in "BC"},
            "matches": [
                {"home": "Ann", "away": "Bea", "score": "6-1 6-2"},
                {"home": "Ann", "away": "Cy", "score": "3-6 4-6"},
            ],
        },
        {
            "registrations": [
                {"id": n, "player_name": e} for n, e in enumerate(["Ann", "Bea", "Cy"])
            ],
            "matches": [
                {"player1_id": 0, "player2_id": 1, "score": "6-1 6-2"},
                {"player1_id": 0, "player2_id": 2, "score": "3-6 4-6"},
            ],
        },
        {
            "columns": ["loser", "winner", "score"],
            "data": [["Bea", "Ann", "6-1 6-2"], ["Ann", "Cy", "6-3 6-4"]],
        },
        {
            "players": {"u1": {"name": "Ann"}, "u2": {"name": "Bea"}, "u3": {"name": "Cy"}},
            "matches": [
                {"player1Id": "u1", "player2Id": "u2", "score": "6-1 6-2"},
                {"player1Id": "u1", "player2Id": "u3", "score": "3-6 4-6"},
            ],
        },
    ],
)
def test_json_in_other_shapes(write, records):
    assert told(netcord.load(write("a.json", json.dumps(records)))) == SINGLES


def test_pairs_are_looked_up_by_their_ids(write):
    teams = [{"id": 1, "players": ["Ann", "Bea"]}, {"id": 2, "players": ["Cy", "Di"]}]
    records = {"teams": teams, "matches": [{"home": 2, "away": 1, "score": "1-6 2-6"}]}
    assert told(netcord.load(write("a.json", json.dumps(records)))) == DOUBLES[:1]


def test_a_grid_that_cannot_be_read_beside_one_that_can(write):
    first = ("Division,1", "Name,1,2,3,4", "Ann,,9,9,9", "Bea,2,,9,9", "Cy,3,4,,9", "Di,1,1,1,")
    sorted_by_points = ("Name,1,2,3,4", "Ed,9,9,,9", "Flo,,9,2,9", "Gus,3,4,1,", "Hal,1,,1,9")
    matches = netcord.load(write("box.csv", *first, "", *sorted_by_points))
    assert matches.table["division"].to_list() == ["Division 1"] * 6
    assert matches.audit.doubts["doubt"].item().startswith("4 rows of a grid, from line 9,")


@pytest.mark.parametrize(
    ("row", "lack"),
    [
        ("Ann / Cy,Bea,6-1 6-2,1", "players"),
        ("Ann,Bea,6-1?6?2,1", "score"),
        ("Ann,Bea,5-5,", "winner"),
    ],
)
def test_what_many_results_lack_is_said(write, row, lack):
    rows = ["Ann,Cy,6-1 6-2,1", "Bea,Cy,1-6 2-6,2"] * 3 + [row] * 4
    doubts = netcord.load(write("a.csv", "P1,P2,Score,Winner", *rows)).audit.doubts["doubt"]
    assert any(re.match(f"About 40% .*{lack}", each) for each in doubts)


def test_an_opponent_who_plays_a_whole_team_is_doubted(write):
    players = ("Ann", "Bea", "Cy", "Di", "Ed", "Flo")
    rows = [f"{name},{club},6-1 6-2,W" for club in ("Elm", "Oak") for name in players]
    audit = netcord.load(write("a.csv", "Player,Opponent,Score,Result", *rows)).audit
    assert "those of teams" in audit.doubts["doubt"].item()


def test_a_column_of_players_that_is_not_read_is_doubted(write):
    names = ("Ann", "Bea", "Cy", "Di", "Ed") * 2
    rows = [",".join(names[at : at + 3]) + ",6-1 6-2" for at in range(5)]
    audit = netcord.load(write("a.csv", "Winner 2,Loser 1,Loser 2,Score", *rows)).audit
    assert "'Loser 1' also names players" in audit.doubts["doubt"].item()


@pytest.mark.parametrize(
    "person",
    [lambda e: {"userId": f"u{e}"}, lambda e: {"name": e}, lambda e: {"user": {"name": e}}],
)
def test_players_listed_in_any_order_with_their_sides(write, person):
    def match(*people):
        listed = (each.split() for each in people)
        return {"lineup": [{**person(e), "team": t, "score": int(n)} for e, t, n in listed]}

    users = [{"id": f"u{name}", "name": name} for name in ("Ann", "Bea", "Cy", "Di")]
    matches = [
        match("Ann A 6", "Cy B 2", "Bea A 6", "Di B 2"),
        match("Bea B 6", "Di B 6", "Ann A 4", "Cy A 4"),
    ]
    file = write("a.json", json.dumps({"users": users, "matches": matches}))
    assert told(netcord.load(file)) == ["Ann/Bea d. Cy/Di 6-2", "Bea/Di d. Ann/Cy 6-4"]


def test_matches_listed_from_both_sides_count_once_beside_some_that_are_not(write):
    rows = [f"{a}_{b},{a},{b},won,6-1 6-2" for a, b in (("ash", "oak"), ("elm", "yew"))]
    rows += [f"{b}_{a},{b},{a},lost,1-6 2-6" for a, b in (("ash", "oak"), ("elm", "yew"))]
    rows += ["oak_elm,oak,elm,won,6-1 6-2", "yew_ash,yew,ash,won,6-1 6-2"]
    file = write("a.csv", "id,playerId,opponentId,result,score", *rows)
    pairs = ("ash d. oak", "elm d. yew", "oak d. elm", "yew d. ash")
    assert told(netcord.load(file)) == [f"{each} 12-3" for each in pairs]


def test_names_come_from_the_columns_that_every_row_fills(write):
    singles = [f"{a},{a},{b},{b},6-1 6-2" for a, b in (("Al Ash", "Bo Oak"), ("Bo Oak", "Cy Elm"))]
    pairs = "A Ash / B Oak,,C Elm / D Yew,,6-1 6-2"
    file = write("a.csv", "winner,winner_fullname,loser,loser_fullname,score", *singles, pairs)
    assert "A Ash/B Oak d. C Elm/D Yew 12-3" in told(netcord.load(file))


def test_a_nation_is_dropped_unless_it_tells_two_players_apart(write):
    rows = ("Ann [FRA],Bea [ITA],6-1 6-2", "Ann [FRA],Bea [ESP],6-1 6-2")
    matches = netcord.load(write("a.csv", "Winner,Loser,Score", *rows))
    assert {*matches.players["player"]} == {"Ann", "Bea [ITA]", "Bea [ESP]"}


def test_won_lost_records_are_no_score(write):
    names = ["Ann", "Bea", "Cy", "Di", "Eve"]
    rows = [f"{a},{b},{n}/{n + 9},{n + 20}/{n}" for n, (a, b) in enumerate(permutations(names, 2))]
    file = write("a.csv", "Winner,Loser,winner_YTD_Won_Lost,loser_YTD_Won_Lost", *rows)
    assert netcord.load(file).table["score"].count() == 0


def test_a_venue_is_no_player_beside_two_columns_whose_names_meet(write):
    names = ["Ann Ash", "Bea Birch", "Cy Cole", "Di Dunn"]
    rows = [f"Clube do Lago,{a},{b},2/4 1/4,{b}" for a, b in permutations(names, 2)]
    file = write("a.csv", "LOCAL,JOGADOR 01,JOGADOR 02,RESULTADO,VENCEDOR", *rows)
    assert told(netcord.load(file)) == sorted(f"{b} d. {a} 8-3" for a, b in permutations(names, 2))


def test_a_rare_third_player_is_not_taken_for_the_partner(write):
    fours = [*permutations(["ANN", "BEA", "CYN", "DIA"])]
    sides = [(each[:2], each[2:]) for each in fours] + [((*fours[0][:2], "EVE"), fours[0][2:])]
    games = [{"team_1": a, "team_2": b, "team_1_score": 6, "team_2_score": 3} for a, b in sides]
    taken = netcord.readings(write("a.json", json.dumps(games)))[0].taken.reading
    assert sorted(taken.players.values()) == ["team_1 1", "team_1 2", "team_2 1", "team_2 2"]


def test_results_in_words_under_a_grid_are_pointed_out(write):
    grid = ("Box 1,Ann,Bea,Cy", "Ann,,6-1 6-2,3-6 4-6", "Bea,,,", "Cy,,,")
    file = write("a.csv", *grid, "Final: Ann vs Cy 6-4 6-4,,,")
    assert told(netcord.load(file)) == SINGLES
    assert "outside the grids, from line 5" in netcord.check(file).doubts["doubt"].item()


def test_a_numbered_group_is_a_division(write):
    file = write("a.csv", "group_number,P1,P2,Score", *(f"3,{row}" for row in OWN_SIDE))
    assert {*netcord.load(file).table["division"]} == {"3"}


def test_byes_raise_no_doubt(write):
    rows = (f"{name},,{name}," for name in ("Ann", "Bea", "Cy", "Di"))
    file = write("a.csv", "P1,P2,Winner,Score", *rows, "Ann,Bea,Ann,6-1 6-2", "Cy,Di,Di,1-6 2-6")
    assert netcord.check(file).doubts.is_empty()


def test_local_is_the_home_side_in_spanish(write):
    sets = [{"local": 6, "visitante": 1}, {"local": 6, "visitante": 2}]
    records = [{"visitante": "Bea", "local": "Ann", "sets": sets, "ganador": "local"}]
    assert told(netcord.load(write("a.json", json.dumps(records)))) == SINGLES[:1]


def test_a_date_in_the_cell_of_its_match(write):
    rows = ("2026-04-14 Ann v Bea,6-1 6-2", "2026-04-15 Ann v Cy,3-6 4-6")
    matches = netcord.load(write("club.csv", "Match,Score", *rows))
    assert told(matches) == SINGLES
    assert [day.day for day in matches.table["date"]] == [14, 15]


def test_records_within_rounds_take_their_rounds_facts(write):
    first = {"winner": "Ann", "loser": "Bea", "score": "6-1 6-2"}
    rounds = [
        {"id": 1, "date": "2026-04-14", "matches": [first, first | {"loser": "Di"}]},
        {"id": 2, "date": "2026-04-21", "matches": [first]},
        {"id": 3, "date": "2026-04-28", "matches": []},
    ]
    matches = netcord.load(write("a.json", json.dumps({"name": "Open", "rounds": rounds})))
    assert [day.day for day in matches.table["date"]] == [14, 14, 21]
    assert matches.audit.left_out == 0
    players = [
        {"name": "Ann", "matches": [{"opponent": "Bea", "score": "6-1 6-2"}]},
        {"name": "Cy", "matches": [{"opponent": "Ann", "score": "6-3 6-4"}]},
    ]
    assert told(netcord.load(write("b.json", json.dumps(players)))) == SINGLES


@pytest.mark.parametrize(
    "cell",
    [
        *("14 de abril de 2026", "14 avr. 2026", "2026年4月14日", "2026년 4월 14일", "1776160000"),
        *("14 kwietnia 2026", "14 Nisan 2026", "14-20 April 2026", "18:30 14/04/2026"),
        *("/Date(1776160000000)/", "20260414T183000Z", "2026_04_14", "14/04/2026 7pm"),
    ],
)
def test_dates_in_other_languages_and_in_seconds(write, cell):
    matches = netcord.load(write("club.csv", "date,winner,loser", f"{cell},Ann,Bea"))
    assert matches.table["date"][0] == date(2026, 4, 14)


@pytest.mark.parametrize(
    ("header", "cells"), [("Notes", ",draw"), ("Result", ",Tie"), ("Notes", " halved,")]
)
def test_a_stated_draw_is_not_unfinished(write, header, cells):
    rows = ("Ann,Bea,6-1 6-2,", f"Ann,Cy,6-3 3-6{cells}", "Bea,Cy,6-3 3-6,")
    table = netcord.load(write("box.csv", f"P1,P2,Score,{header}", *rows)).table.sort("line")
    assert table["outcome"].to_list() == ["completed", "drawn", "unfinished"]


def test_facts_follow_their_player(write):
    header = "Home,Away,Score,Home rank,Away rank,Odd_1,Odd_2,WPts,LPts,Court"
    table = netcord.load(write("a.csv", header, "Ann,Bea,1-6 2-6,5,9,1.5,2.5,700,900,Clay")).table
    facts = ("winner_rank", "winner_odds", "winner_rank_points", "loser_rank", "surface")
    assert table[facts].row(0) == (9, 2.5, 700, 5, "clay")


def test_tabs_tell_rematches_apart_and_hidden_ones_are_listed(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "club.xlsx") as workbook:
        for title in ("April", "May", "Old"):
            sheet = workbook.add_worksheet(title)
            sheet.write_row(0, 0, ["Winner", "Loser", "Score"])
            sheet.write_row(1, 0, ["Ann", "Bea", "6-1 6-2"])
        sheet.hide()
        grid = workbook.add_worksheet("Grid")
        for line, row in enumerate([["", "Ann", "Bea"], ["Ann", "", "6-1 6-2"], ["Bea"]]):
            grid.write_row(line, 0, row)
    matches = netcord.load(tmp_path / "club.xlsx")
    assert told(matches) == [SINGLES[0]] * 2
    assert matches.audit.rows["reason"].to_list() == ["also in a list of matches"]
    assert matches.audit.notices(rows=False) == ["Passed over club.xlsx [Old] (hidden)."]


def test_a_tab_for_each_player_counts_their_meeting_once(tmp_path):
    logs = {"Ann Ash": ("Bea Birch", "6-1 6-2"), "Bea Birch": ("Ann Ash", "1-6 2-6")}
    with xlsxwriter.Workbook(tmp_path / "team.xlsx") as workbook:
        for title, row in logs.items():
            sheet = workbook.add_worksheet(title)
            sheet.write_row(0, 0, ["Date", "Opponent", "Score"])
            sheet.write_row(1, 0, ["2026-04-14", *row])
    assert told(netcord.load(tmp_path / "team.xlsx")) == ["Ann Ash d. Bea Birch 12-3"]


def test_verdicts_in_unknown_words_are_not_passed_over(write):
    rows = (
        f"Ann,{other},6-1 6-2,{word}" for other, word in zip("BCDE", ["ye", "na"] * 2, strict=True)
    )
    with pytest.raises(NetcordError, match="Gevun:ye"):
        netcord.load(write("log.csv", "Player,Opponent,Score,Gevun", *rows))


def test_a_cell_merged_down_is_in_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "club.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(2, 2, ["Box", "Winner", "Loser", "Score"])
        sheet.merge_range(3, 2, 4, 2, "Top")
        for line, loser in enumerate(("Bea", "Cy", "Di"), 3):
            sheet.write_row(line, 3, ["Ann", loser, "6-1 6-2"])
    table = netcord.load(tmp_path / "club.xlsx").table.sort("line")
    assert table["division"].to_list() == ["Top", "Top", None]


@pytest.mark.parametrize(
    "lines",
    [
        ("Year,Month,Day,W,L", "2026,4,14,Ann,Bea", "2026,4,14,Cy,Di", "2026,Apr,21,Ann,Cy"),
        ("Winner,Loser", "14 April 2026", "Ann,Bea", "Cy,Di", "21 April 2026", "Ann,Cy"),
        ("Date,Winner,Loser", "2026-04-14,Ann,Bea", ",Cy,Di", "2026-04-21,Ann,Cy", ",Di,Bea"),
    ],
)
def test_dates_that_are_not_in_one_cell_of_each_row(write, lines):
    days = netcord.load(write("club.csv", *lines)).table["date"].to_list()
    assert days[:3] == [date(2026, 4, 14), date(2026, 4, 14), date(2026, 4, 21)]


def test_a_two_digit_year_may_come_first(write):
    path = write("club.csv", "date,winner,loser", "26-04-14,Ann,Bea")
    with pytest.raises(NetcordError, match="could be day-first or year-first"):
        netcord.load(path)
    assert netcord.load(path, dates="year-first").table["date"][0] == date(2026, 4, 14)
    weekly = (f"26-04-{day:02},Ann,Bea" for day in (7, 14, 21, 28))
    assert netcord.load(write("club.csv", "date,winner,loser", *weekly)).span[1] == date(
        2026, 4, 28
    )


def test_an_encoding_is_named_and_can_be_given(write):
    rows = ("winner,loser", "Łucja Dąbrowska,Šárka Růžičková")
    path = write("club.csv", *rows, encoding="cp1250")
    matches = netcord.load(path)
    assert matches.table["winner_id"][0] == "Łucja Dąbrowska"
    assert "Read club.csv as Windows-1250" in matches.audit.notices(rows=False)[0]
    assert netcord.load(path, encoding="cp1252").table["winner_id"][0] != "Łucja Dąbrowska"
    for encoding, cause in (("utf-8", "not text in utf-8"), ("klingon", "not an encoding")):
        with pytest.raises(NetcordError, match=cause):
            netcord.load(path, encoding=encoding)


def test_text_shared_by_many_cells_is_refused_unread(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet().write_column(0, 0, ["x" * 32_000] * 5_000)
    note = pl.repeat("x" * 32_000, 5_000, dtype=pl.Categorical)
    pl.select(note=note).write_parquet(tmp_path / "a.parquet")
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr(
            "content.xml",
            '<table:table table:name="S"><table:table-row table:number-rows-repeated="5000">'
            f'<table:table-cell office:value-type="string">{"x" * 32_000}</table:table-cell>'
            "</table:table-row></table:table>",
        )
    for name in ("a.xlsx", "a.parquet", "a.ods"):
        with pytest.raises(NetcordError, match=f"{name} is too large: its cells repeat"):
            netcord.load(tmp_path / name)
