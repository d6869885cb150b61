import gzip
import zipfile

import polars as pl
import pytest
import xlsxwriter

from netcord import NetcordError
from netcord.data import files
from netcord.data.sheets import read_sheet
from netcord.data.tabs import workbooks

ROWS = [("Zoë Østby", "1,5"), ("Ivo Brandão", None)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_as_people_save_it(tmp_path, encoding, separator, newline):
    lines = ["My list", "", " name @value", 'Zoë Østby @"1,5"', "@", "Ivo Brandão@"]
    path = tmp_path / "list.csv"
    path.write_bytes(newline.join(lines).replace("@", separator).encode(encoding))
    sheet = read_sheet(path, lambda cells: "name" in cells)
    assert sheet.columns == ["name", "value", "line"]
    assert sheet.rows() == [(*ROWS[0], 4), (*ROWS[1], 6)]


def test_the_header_is_found_under_a_title(write):
    path = write("a.csv", "sep=;", "Attributes;;;", ";;;", ";a;b;a", "x;1;2;3", "y;4;5;6")
    assert read_sheet(path).columns == ["column_1", "a", "b", "a_4", "line"]


def test_cyrillic_from_windows(write):
    assert read_sheet(write("a.txt", "Иван Петров", encoding="cp1251")).columns[0] == "Иван Петров"


def test_workbook_lines_are_its_row_numbers(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet("Notes").write_row(0, 0, ["read", "me"])
        sheet = workbook.add_worksheet("List")
        sheet.write(1, 1, "Title")
        sheet.write_row(3, 1, ["name", "value"])
        sheet.write_row(5, 1, ["Zoë", 7])
    assert read_sheet(tmp_path / "a.xlsx", lambda cells: "name" in cells).rows() == [
        ("Zoë", "7", 6)
    ]


def test_parquet_and_gzip(tmp_path):
    frame = pl.DataFrame({"name": ["Zoë"], "value": [7.0]})
    frame.write_parquet(tmp_path / "a.parquet")
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress("name,value\nZoë,7\n".encode()))
    assert read_sheet(tmp_path / "a.parquet").rows() == [("Zoë", "7", 1)]
    assert read_sheet(tmp_path / "a.csv.gz").rows() == [("Zoë", "7", 2)]


def test_a_cell_may_span_lines(write):
    sheet = read_sheet(write("a.csv", "name,note,value", 'a,"two', 'lines",1', "b,,2"))
    assert sheet.rows() == [("a", "two\nlines", "1", 2), ("b", None, "2", 4)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \n,,\n", "is empty"),
        (b'a,b,c\n1,"2,3\n4,5,6\n', "line 2: a quotation mark is never closed"),
        (b'a,b\n1,"2\n4,5\n', "line 2: a quotation mark is never closed"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "is not text"),
        (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
        (b"\xd0\xcf\x11\xe0 cut short", "cannot be opened as a workbook"),
        (b"PAR1 cut short", "damaged or incomplete Parquet"),
        (gzip.compress(b"a,b\n1,2\n" * 99)[:-9], "damaged or incomplete gzip"),
        (b"a," * 30_000, "20,000 columns"),
        (b'a"' + b"," * 2_000_000, "far too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_by_name(tmp_path, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    with pytest.raises(NetcordError, match=f"bad.csv.*{cause}"):
        read_sheet(tmp_path / "bad.csv")


def test_a_gzip_bomb_is_refused_before_it_is_unpacked(tmp_path):
    (tmp_path / "bomb.csv.gz").write_bytes(gzip.compress(b"a" * 2**24) * 60)
    with pytest.raises(NetcordError, match="too large"):
        read_sheet(tmp_path / "bomb.csv.gz")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(NetcordError, match="4 GiB"):
        read_sheet(tmp_path / "huge.csv")


def test_too_many_rows(tmp_path):
    (tmp_path / "long.csv").write_bytes(b"a,b\n" + b"1\n" * (files.MAX_ROWS + 1))
    with pytest.raises(NetcordError, match="more than 20,000,000 rows"):
        read_sheet(tmp_path / "long.csv")


def test_a_workbook_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_WORKBOOK_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 2**21)
    with pytest.raises(NetcordError, match="may unpack to 1 MiB"):
        read_sheet(tmp_path / "bomb.xlsx")


def test_a_far_off_cell_is_refused_but_far_off_formatting_is_not(tmp_path):
    for name, value in (("cell.xlsx", "x"), ("format.xlsx", None)):
        with xlsxwriter.Workbook(tmp_path / name) as workbook:
            sheet = workbook.add_worksheet()
            sheet.write_column(0, 0, ["name", "Zoë"])
            sheet.write(1_000_000, 16_000, value, workbook.add_format({"bold": True}))
    with pytest.raises(NetcordError, match="stray cell"):
        read_sheet(tmp_path / "cell.xlsx")
    assert read_sheet(tmp_path / "format.xlsx").rows() == [("Zoë", 2)]


@pytest.mark.parametrize(
    "text", ["Zoë 🎾 v Ivo\n", "player;x\nAnn;0.5\nBea;1,234\nCy;−2\nDi;1e3\n"]
)
def test_valid_utf8_is_never_taken_for_a_code_page(tmp_path, text):
    (tmp_path / "short.txt").write_bytes(text.encode())
    sheet = read_sheet(tmp_path / "short.txt").drop("line")
    assert [";".join(row) for row in (sheet.columns, *sheet.rows())] == text.splitlines()


def test_a_control_character_does_not_make_text_binary(write):
    assert read_sheet(write("a.csv", "a,b", "\x1b[1mAnn,Bea"))["a"][0] == "\x1b[1mAnn"


@pytest.mark.parametrize("large", [False, True])
def test_no_cell_of_a_late_wide_row_is_lost(tmp_path, monkeypatch, large):
    if large:
        monkeypatch.setattr("netcord.data.tabs.text._LARGE_BYTES", 0)
    (path := tmp_path / "wide.csv").write_text("a,b\n" + "1,2\n" * 80 + "3,4,,,5,,\n")
    assert read_sheet(path).row(-1) == ("3", "4", "5", 82)
