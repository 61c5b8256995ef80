import pytest
from readers.reader_samples import T, at, power, switch_ons

AUTUMN = at("2026-10-25T00:00Z")
REPEATED = ["2026-10-25 01:00", "2026-10-25 01:30"] * 2


def wide(rows):
    return "time,kettle\n" + "".join(f'"{stamp}",{watts}\n' for stamp, watts in rows)


@pytest.mark.parametrize(
    "stamp",
    [
        "2026-07-15T12:30:00Z",
        "2026-07-15t12:30:00.750z",
        "2026-07-15 12:30:00 UTC",
        "2026-07-15T14:30+02:00",
        "2026-07-15 18:00:00+0530",
        "2026-07-15 07:30:00 -05",
        "20260715T123000Z",
        "1784118600",
        "1784118600.75",
        "1784118600750",
        "2026-07-15 13:30:00.0000000",
        "2026/7/15 13:30",
        "15/07/2026 13:30",
        "15/07/26 13:30",
        "7/15/2026, 1:30:00 PM",
        "7/15/2026 1:30pm",
        "15.07.2026 13.30",
        "15-Jul-2026 13:30",
        "15 July 2026 13:30",
        "July 15, 2026 1:30 PM",
        "Wed, 15 Jul 2026 12:30:00 GMT",
        "Wed Jul 15 2026 13:30:00 GMT+0100 (British Summer Time)",
        "Wed Jul 15 13:30:00 2026",
        "Wednesday 15th July 2026 at 1.30 p.m.",
        "13:30 15/07/2026",
        "15-7-2026 13:30:00",
        "2026-07-15 13:30 BST",
        "2026-07-15 14:30:00 CEST",
        "7/15/2026 8:30 AM EDT",
        "2026-07-15 13:30:00,250",
        "2026-07-15T14:30+02:00[Europe/Paris]",
        "Mi, 15.07.2026 13:30 Uhr",
        "15. Juli 2026 14:30 MESZ",
        "15.07.2026 - 13:30",
        "mercredi 15 juillet 2026 à 13h30",
        "15 juil. 2026 13:30",
        "wo 15 jul. 2026 13:30",
        "miércoles, 15 de julio de 2026 13:30",
        "15-lug-26 13:30",
        "onsdag den 15. juli 2026 kl. 13.30",
        "15. heinäkuuta 2026 klo 13.30",
        "46218.5625",
        "46218,5625",
        "202607151330",
        "20260715133000",
    ],
)
def test_spellings_of_one_moment(read, stamp):
    assert power(read(wide([(stamp, 1)]))) == {"kettle": [(at("2026-07-15T12:30Z"), 1)]}


def test_spellings_may_be_mixed_and_midnight_left_out(read):
    recording = read(wide([("2026-07-15T12:30Z", 1), ("2026-07-15 13:31", 2), ("2026-07-16", 3)]))
    moments = ["2026-07-15T12:30Z", "2026-07-15T12:31Z", "2026-07-15T23:00Z"]
    assert recording.readings.power["kettle"].times.tolist() == list(map(at, moments))
    assert recording.notes == ("Times without a UTC offset were read as Europe/London clock time.",)


def test_a_header_may_say_that_times_are_utc(read):
    assert power(read("timestamp (UTC),tv\n2026-03-29 01:30,9\n")) == {"tv": [(at("2026-03-29T01:30Z"), 9)]}


@pytest.mark.parametrize(("later", "first"), [("13/02/2026", "2026-02-01"), ("01/13/2026", "2026-01-02")])
def test_the_whole_column_settles_day_and_month(read, later, first):
    recording = read(wide([("01/02/2026 07:00", 1), (f"{later} 07:00", 2)]))
    assert power(recording)["kettle"][0] == (at(f"{first}T07:00Z"), 1)


def test_the_highest_reading_of_a_second_is_kept(read):
    rows = [(f"{T}.2", 5), (f"{T}.4", 2800), (f"{T}.6", "NaN"), (f"{T}.8", 7), (f"{T + 1}.0", 1)]
    assert power(read(wide(rows))) == {"kettle": [(T, 2800), (T + 1, 1)]}


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 2, 1, 0], [0, 0, 1, 1, 2, 2, 3, 3], [0, 2, 1, 3]])
def test_the_repeated_autumn_hour_loses_nothing(read, order):
    recording = read(wide((REPEATED[step], step) for step in order))
    assert power(recording) == {"kettle": [(AUTUMN + 1800 * step, step) for step in range(4)]}


def test_the_repeated_hour_in_hourly_readings(read):
    recording = read(wide((f"2026-10-25 0{hour}:00", step) for step, hour in enumerate([0, 1, 1, 2])))
    assert power(recording) == {"kettle": [(AUTUMN + 3600 * (step - 1), step) for step in range(4)]}


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize("by_channel", [False, True])
def test_the_repeated_hour_in_a_long_file(read, by_channel, newest_first):
    rows = [(step, channel) for step in range(4) for channel in "ab"]
    rows.sort(key=lambda row: row[::-1] if by_channel else row, reverse=newest_first)
    recording = read("time,channel,watts\n" + "".join(f"{REPEATED[n]},{name},{n}\n" for n, name in rows))
    expected = [(AUTUMN + 1800 * step, step) for step in range(4)]
    assert power(recording) == {"a": expected, "b": expected}


def test_one_appliance_places_another_in_the_repeated_hour(read):
    rows = ["00:30,lamp", "01:40,kettle", "01:10,lamp", "02:30,lamp"]
    recording = read("time,appliance\n" + "".join(f"2026-10-25 {row}\n" for row in rows))
    assert switch_ons(recording) == {
        "kettle": [AUTUMN + 40 * 60],
        "lamp": [AUTUMN - 30 * 60, AUTUMN + 70 * 60, AUTUMN + 150 * 60],
    }


@pytest.mark.parametrize(
    "stray", ["1970-01-01T00:00:09", "2000-01-01T00:00", "2036-02-07T06:28", "9999-12-31"]
)
def test_a_stray_stamp_is_set_aside(read, stray):
    recording = read(wide([("2026-01-15 07:30", 1), (stray, 2800), ("2026-01-15 07:31", 2)]))
    assert power(recording) == {"kettle": [(T, 1), (T + 60, 2)]}
    assert recording.end == T + 60
    assert "Set aside 1 row " in recording.notes[-1]


def test_a_real_spell_after_a_long_break_is_kept(read):
    times = [T + step for step in range(2000)] + [T + 700 * 86_400 + step for step in range(200)]
    assert read(wide((time, 1) for time in times)).readings.power["kettle"].times.tolist() == times


@pytest.mark.parametrize(
    ("stamps", "words"),
    [
        (["2026-03-29 00:30", "2026-03-29 01:30"], ["line 3", "does not exist in Europe/London", "UTC"]),
        (["01/01/2026 07:00", "01/02/2026 07:00"], ["line 3", "day-first or month-first"]),
        (["13/01/2026 07:00", "01/14/2026 07:00"], ["line 3", "not a date"]),
        (["2026-01-15T07:30:00Z", "2026-02-30T07:30:00Z"], ["line 3", "2026-02-30"]),
        (["2026-01-15T07:30:00Z", "2026-01-15T25:30:00Z"], ["line 3", "25:30"]),
        (["2026-01-15T07:30:00Z", "later"], ["line 3", "'later'"]),
        ([T, "soon"], ["line 3", "'soon'"]),
        (["1/2/2026", "13/2/2026"], ["no time of day"]),
        (["07:30"], ["line 2", "not a date"]),
        (["460.3125"], ["not seconds or milliseconds"]),
        (["46037.31", "46037.33"], ["rounded"]),
        ([46037, 46038], ["no time of day"]),
        (["2026-01-15 07:30 IST"], ["not a date"]),
        (["2026-01-15 24:30"], ["not a date"]),
        (["26-01-15 07:30", "26-01-15 07:31"], ["year first or last"]),
        ([T, T, "1.76846E+09"], ["line 4", "rounded"]),
        (["1.76846E+09"], ["line 2", "not a date"]),
        (["1970-01-01T00:00:09Z"], ["clock"]),
        (
            [T + step for step in range(200)] + [T - 8 * 10**8 + step for step in range(200)],
            ["over 15 years"],
        ),
    ],
)
def test_unusable_times_are_refused(refused, stamps, words):
    message = refused(wide((stamp, 1) for stamp in stamps))
    assert all(word in message for word in words), message
