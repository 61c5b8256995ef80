import datetime as dt
import io
import zipfile

import pytest
import xlsxwriter
from readers.reader_samples import T, at, power

from upandabout.model.settings import Settings
from upandabout.readers.finding import find_homes
from upandabout.readers.refusals import NotReadingsError
from upandabout.readers.sources import read_found
from upandabout.readers.tables import workbooks

FIRST = dt.datetime(2026, 1, 15, 7, 30)
MOMENTS = [FIRST + dt.timedelta(minutes=minutes) for minutes in (0, 1, 3)]
WATTS = [2800, 0, 12.5]
ROWS = [["time", "kettle"], *zip(MOMENTS, WATTS, strict=True)]
BOIL = {"kettle": [(T, 2800), (T + 60, 0), (T + 180, 12.5)]}
NOTES = [["About this export"], ["Date", "Comment"], [FIRST, "moved the plug"]]


class Formula(tuple):
    """Its text, and its value when the workbook was saved."""


def workbook(sheets, date_1904=False, change=lambda book: None):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "date_1904": date_1904}) as book:
        dated = book.add_format({"num_format": "dd/mm/yyyy hh:mm"})
        for name, rows in sheets.items() if isinstance(sheets, dict) else [("Sheet1", sheets)]:
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, Formula):
                        sheet.write_formula(row, column, cell[0], None, cell[1])
                    else:
                        sheet.write(row, column, cell, dated if isinstance(cell, dt.date | dt.time) else None)
        change(book)
    return content.getvalue()


def archive(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, text in members.items():
            zipped.writestr(name, text)
    return content.getvalue()


def rewritten(content, old, new, without="?"):
    with zipfile.ZipFile(io.BytesIO(content)) as zipped:
        names = [name for name in zipped.namelist() if without not in name]
        return archive({name: zipped.read(name).replace(old, new) for name in names})


def with_times(times, watts=WATTS):
    return [ROWS[0], *zip(times, watts, strict=True)]


def add_chart(book):
    chart = book.add_chart({"type": "line"})
    chart.add_series({"values": "=Sheet1!$B$2:$B$4"})
    book.add_chartsheet().set_chart(chart)


def ods(rows):
    body = "".join(f"<table:table-row{more}>{cells}</table:table-row>" for more, cells in rows)
    sheet = f'<office:spreadsheet><table:table table:name="Sheet1">{body}</table:table></office:spreadsheet>'
    document = f"<office:document-content><office:body>{sheet}</office:body></office:document-content>"
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": document,
        }
    )


def ods_cell(kind, attribute, value):
    return f'<table:table-cell office:value-type="{kind}" office:{attribute}="{value}"></table:table-cell>'


ODS_ROWS = [
    ("", "".join(ods_cell("string", "string-value", name) for name in ("Date", "Time", "kettle"))),
    *(
        (
            "",
            ods_cell("date", "date-value", "2026-01-15")
            + ods_cell("time", "time-value", f"PT07H{moment:%M}M00S")
            + ods_cell("float", "value", watts),
        )
        for moment, watts in ROWS[1:]
    ),
    (' table:number-rows-repeated="1048000"', '<table:table-cell table:number-columns-repeated="1024"/>'),
]
APART = [["Date", "Time", "kettle"], *([moment.date(), moment.time(), watts] for moment, watts in ROWS[1:])]
SERIALS = [46037 + (450 + minutes) / 1440 for minutes in (0, 1, 3)]
SAVED = {
    "clean": workbook(ROWS),
    "titles and gaps": workbook(
        [["Plugs"], [], *([None, a, None, b] for a, b in ROWS), [], [None, "Total", None, 9]]
    ),
    "notes at the side": workbook([[*ROWS[0], None, "Mum's"], *ROWS[1:]]),
    "a millisecond short": workbook(
        with_times([moment - dt.timedelta(milliseconds=1) for moment in MOMENTS])
    ),
    "date beside time": workbook(APART),
    "1904": workbook(ROWS, date_1904=True),
    "1904, date beside time": workbook(APART, date_1904=True),
    "day numbers": workbook(with_times(SERIALS)),
    "1904, day numbers": workbook(with_times([day - 1462 for day in SERIALS]), date_1904=True),
    "seconds since 1970": workbook(with_times([T, T + 60, T + 180])),
    "text": workbook(with_times([f"{moment:%d.%m.%Y %H:%M}" for moment in MOMENTS], ["2800", "0", "12,5"])),
    "thousands points in text": workbook(with_times(MOMENTS, ["2.800", "0", "12,5"])),
    "some text": workbook(with_times([MOMENTS[0], "15/01/2026 07:31", SERIALS[2]], [" 2800", "0,0", 12.5])),
    "formulas and errors": workbook(
        [
            *with_times(MOMENTS, [Formula(("=2.8*1000", 2800)), 0, 12.5]),
            [MOMENTS[1], Formula(("=1/0", "#DIV/0!"))],
        ]
    ),
    "notes first": workbook({"Read me": NOTES, "Empty": [], "Readings": ROWS}),
    "daily totals too": workbook({"Days": [["Date", "kWh"], [FIRST.date(), 8]], "Readings": ROWS}),
    "gas too": workbook({"Gas": [["time", "kWh"], *ROWS[1:]], "Plugs": ROWS}),
    "a sheet a month": workbook(
        {"Jan 2026": ROWS[:3], "Feb 2026": [row[::-1] for row in (ROWS[0], *ROWS[2:])]}
    ),
    "hidden sheet": workbook(
        {"Readings": ROWS, "Old": with_times(MOMENTS, [1, 2, 3])},
        change=lambda book: book.worksheets()[1].hide(),
    ),
    "far cell with a format only": workbook(
        ROWS,
        change=lambda book: book.worksheets()[0].write_blank(
            "XFD1048576", None, book.add_format({"bold": 1})
        ),
    ),
    "chart sheet": workbook(ROWS, change=add_chart),
    "no theme": rewritten(workbook(ROWS), b"", b"", without="theme"),
    "false extent": rewritten(workbook(ROWS), b'ref="A1:B4"', b'ref="A1:XFD1048576"'),
    "ods": ods(ODS_ROWS),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_workbook_reads_the_same_however_it_was_saved(read, write, content, capfd):
    assert power(read(write(content, "home.xlsx"))) == BOIL
    assert not capfd.readouterr().err


def test_a_number_cell_with_three_decimals_is_not_in_doubt(read):
    assert power(read(workbook(with_times(MOMENTS, [2.125, 0, 5]))))["kettle"][0] == (T, 2.125)


def test_a_sheet_for_each_plug(read):
    rows = [["time", "Power (W)"], *ROWS[1:]]
    assert power(read(workbook({"Kettle": rows, "Toaster": rows[:2]}))) == BOIL | {"toaster": [(T, 2800)]}


def test_a_meters_import_and_export_on_two_sheets(read):
    hours = [FIRST + dt.timedelta(hours=hour) for hour in range(3)]
    sheets = {
        name: [["time", "kWh"], *([hour, kwh] for hour in hours)]
        for name, kwh in (("Export", 2), ("Import", 0.1))
    }
    assert power(read(workbook(sheets))) == {"mains": [(T + 3600 * hour, 100) for hour in range(3)]}


def test_a_sheet_for_each_home(write):
    path = write(workbook({"Flat 1": ROWS, "Flat 2": ROWS[:2]}), "flats.xlsx")
    homes = {home.name: power(read_found(home, Settings("UTC"))) for home in find_homes(path)}
    assert homes == {"flat_1": BOIL, "flat_2": {"kettle": [(T, 2800)]}}


def test_a_row_for_each_day_under_time_cells(read):
    rows = [["Date", *(dt.time(hour) for hour in range(24))], [FIRST.date(), *[0.1, 0.3] * 12]]
    assert power(read(workbook(rows)))["mains"][7:9] == [(T - 1800, 300), (T + 1800, 100)]


FORMATS = {
    "Octopus": "Consumption (kWh), Start, End\n0.1, 2026-01-15T07:30:00Z, 2026-01-15T08:00:00Z",
    "Low Carbon London": "LCLid,tstp,energy(kWh/hh)\nMAC1,2013-07-15 08:00:00.0000000,0.1",
    "REFIT": "Time,Unix,Aggregate,Appliance1\n2014-01-15 07:30:00,1389771000,210,80",
    "Home Assistant": "entity_id,state,last_changed\nsensor.kettle_power,2875.5,2026-01-15T07:30:04.211Z\n"
    "sensor.kettle_power,unavailable,2026-01-15T07:32:04.999Z",
}


@pytest.mark.parametrize("text", FORMATS.values(), ids=FORMATS)
def test_known_formats_read_from_a_sheet_as_from_csv(read, write, text):
    rows = [line.split(",") for line in text.splitlines()]
    typed = [[float(cell) if cell.replace(".", "").isdigit() else cell for cell in row] for row in rows]
    sheet, csv = read(write(workbook(typed), "House_2.xlsx")), read(write(text, "House_2.csv"))
    assert (power(sheet), sheet.account.formats) == (power(csv), csv.account.formats)


def opened_abroad(days):
    """Day-first text as an American spreadsheet takes it."""
    dates = (
        dt.datetime(2026, day, month, 7) if day <= 12 else f"{day}/{month:02}/2026 07:00"
        for month, day in days
    )
    return workbook([ROWS[0], *([date, 5] for date in dates)])


def test_swapped_date_cells_are_swapped_back(read):
    recording = read(opened_abroad([(1, day) for day in range(9, 32)] + [(2, 1), (2, 2), (2, 3)]))
    assert power(recording) == {"kettle": [(at("2026-01-09T07:00Z") + 86_400 * day, 5) for day in range(26)]}


def test_true_date_cells_beside_text_are_left_alone(read):
    times = [dt.datetime(2026, 1, 11, 7), dt.datetime(2026, 1, 12, 7), "13/01/2026 07:00"]
    assert power(read(workbook(with_times(times))))["kettle"][0] == (at("2026-01-11T07:00Z"), 2800)


def far(cell):
    return workbook(ROWS, change=lambda book: book.worksheets()[0].write(cell, 1))


BAD = {
    "all dates swapped": (opened_abroad([(1, day) for day in range(1, 9)]), "day and month were swapped"),
    "lost decimal mark": (workbook(with_times(MOMENTS, ["0.125", 1250, "0.300"])), "lost its decimal mark"),
    "point of two meanings": (workbook(with_times(MOMENTS, ["2.801", 0, 5])), "thousands separator"),
    "word": (workbook({"Notes": NOTES, "Jan": [[], *with_times(MOMENTS, [1, "boil", 2])]}), "'Jan', row 4"),
    "number turned date": (workbook(with_times(MOMENTS, [1, dt.date(2026, 5, 1), 2])), "not a number"),
    "sheet with no header": (workbook({"Jan": ROWS, "Feb": ROWS[1:] * 20}), "no header"),
    "sheets of two people": (workbook({"Mary": ROWS[:2], "Jane": ROWS[::2]}), "another home's"),
    "far cell": (far("XFD1048576"), "stray cell"),
    "cell far down": (far("T1000000"), "stray cell"),
    "far cell, written otherwise": (rewritten(far("XFD1048576"), b'<c r="', b'<c  r="'), "stray cell"),
    "far cell in ods": (ods([*ODS_ROWS, ("", ODS_ROWS[1][1] * 100)]), "stray cell"),
    "password": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"), "password"),
    "xls cut short": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "Workbook".encode("utf-16-le"), "cut short"),
    "cut short": (workbook(ROWS)[:-200], "cut short"),
    "broken sheet": (rewritten(workbook(ROWS), b"</sheetData>", b"<"), "damaged"),
}


@pytest.mark.parametrize(("content", "words"), BAD.values(), ids=BAD)
def test_what_cannot_be_trusted_is_refused(refused, content, words):
    assert words in refused(content)


def test_the_limit_on_unpacked_size(refused, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 10_000)
    assert "unpacks to more than" in refused(workbook(ROWS))


@pytest.mark.parametrize(
    "content", [workbook(NOTES), workbook([]), archive({"a.csv": "time,tv"})], ids=range(3)
)
def test_a_workbook_or_an_archive_of_something_else(read, content):
    with pytest.raises(NotReadingsError):
        read(content)
