import gzip
import re

import pytest

from upandabout.model.settings import Settings
from upandabout.readers.finding import find_homes
from upandabout.readers.formats import green_button_xml
from upandabout.readers.refusals import NotReadingsError
from upandabout.readers.sources import read_found

T = 1_768_482_000
ESPI = 'xmlns="http://naesb.org/espi"'


def element(name, **children):
    inner = "".join(f"<{tag}>{text}</{tag}>" for tag, text in children.items() if text is not None)
    return f"<{name} {ESPI}>{inner}</{name}>"


def entry(content, own="", *related):
    links = [("self", own), ("up", own.rpartition("/")[0]), *(("related", href) for href in related)]
    tags = "".join(f'<link rel="{rel}" href="{href}"/>' for rel, href in links if href)
    return f"<entry>{tags}<content>{content}</content></entry>"


def feed(*entries):
    return f'<?xml version="1.0"?>\n<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'


def reading_type(**fields):
    return element("ReadingType", **{"flowDirection": 1, "powerOfTenMultiplier": 0, "uom": 72} | fields)


def block(values, duration=900, start=T, qualities=None):
    readings = ""
    for row, value in enumerate(values):
        quality = (qualities or {}).get(row)
        readings += "<IntervalReading>"
        readings += (
            "" if quality is None else f"<ReadingQuality><quality>{quality}</quality></ReadingQuality>"
        )
        readings += f"<timePeriod><duration>{duration}</duration><start>{start + row * duration}</start>"
        readings += f"</timePeriod><value>{value}</value></IntervalReading>"
    return f"<IntervalBlock {ESPI}>{readings}</IntervalBlock>"


def point(number=1, kind=0):
    return entry(element("UsagePoint", ServiceCategory=f"<kind>{kind}</kind>"), f"UsagePoint/{number}")


def series(blocks, number=1, of=1, **fields):
    """A meter reading, its type and its blocks."""
    own, kind = f"UsagePoint/{of}/MeterReading/{number}", f"ReadingType/{of}{number}"
    return [
        entry(element("MeterReading"), own, f"{own}/IntervalBlock", kind),
        entry(reading_type(**fields), kind),
        entry(blocks, f"{own}/IntervalBlock/1"),
    ]


def home(blocks, **fields):
    return feed(point(), *series(blocks, **fields))


def by_minute(recording):
    mains = recording.readings.power["mains"]
    return dict(zip(((mains.times - T) // 60).tolist(), mains.watts.tolist(), strict=True))


def reasons(recording):
    return {(entry.what, entry.reason): entry.rows for entry in recording.account.set_aside}


USED = block([45, 160, 52])
WATTS = {0: 180, 15: 640, 30: 208}
PLAIN = home(USED)
PREFIXED = re.sub(r"<(/?)(?!\?|/|feed|entry|link|content)", r"<\1e:", PLAIN).replace(
    ESPI, f"xmlns:e={ESPI[6:]}"
)
WITHOUT_PERIODS = re.sub("<timePeriod>.*?</timePeriod>", "", USED).replace(
    "<IntervalReading>",
    f"<interval><duration>2700</duration><start>{T}</start></interval><IntervalReading>",
    1,
)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff\r\n  " + PLAIN.replace("><", ">\r\n <"),
        PREFIXED,
        re.sub(' xmlns="[^"]*"', "", PLAIN),
        re.sub("<link[^>]*>", "", PLAIN),
        feed(reading_type(), USED),
        feed(*reversed([point(), *series(USED)])),
        feed(point(), *series(USED), point(), *series(USED)),
        home(block([52], start=T + 1800) + block([45, 160])),
        home(WITHOUT_PERIODS, intervalLength=900),
        home(block([45000, 160000, 52000]), powerOfTenMultiplier=-3),
        home(block([0.045, 0.16, " 0.052 "]), powerOfTenMultiplier=3),
        home(block([45 * 3600, 160 * 3600, 52 * 3600]), uom=31),
        home(block([180, 640, 208]), uom=38),
        home(USED, flowDirection=None, powerOfTenMultiplier=None),
        home(USED, accumulationBehaviour=3),
        home(block([45, 160, 52, ""])),
        gzip.compress(PLAIN.encode()),
    ],
    ids=range(18),
)
def test_the_same_readings_however_they_are_written(read, text):
    recording = read(text)
    assert by_minute(recording) == WATTS
    assert recording.readings.power["mains"].interval_s == 900


IMPORT = series(block([200_000], 3600), 1, powerOfTenMultiplier=-3)
EXPORT = series(block([500], 3600), 2, flowDirection=19)


@pytest.mark.parametrize(
    "text",
    [
        feed(point(), *IMPORT, *EXPORT),
        feed(EXPORT[1], IMPORT[1], IMPORT[2], EXPORT[2], IMPORT[0], EXPORT[0], point()),
        re.sub("<link[^>]*>", "", feed(point(), *EXPORT, *IMPORT)),
        re.sub("<link[^>]*>", "", feed(*reversed(EXPORT), *reversed(IMPORT))),
        feed(point(), *IMPORT, *EXPORT).replace("ReadingType/12", "ReadingType/11"),
        feed(point(), *IMPORT, *EXPORT, *series(block([500], 86_400), 3, flowDirection=19)),
    ],
    ids=["linked", "shuffled", "types first", "types last", "one address for both", "a daily total too"],
)
def test_import_and_export_are_kept_separate(read, text):
    recording = read(text)
    assert by_minute(recording) == {0: 200}
    assert ("export", "energy sent out, 0.5 kWh in all") in reasons(recording)
    assert "sent out 0.5 kWh" in " ".join(recording.notes)


def test_types_that_nothing_joins_to_their_blocks_are_refused(refused):
    assert "whose" in refused(re.sub("<link[^>]*>", "", feed(IMPORT[1], EXPORT[1], IMPORT[2], EXPORT[2])))


def test_net_readings_keep_their_sign_and_are_never_added_to_import(read):
    net = series(block([-375, 325, -375]), 2, flowDirection=4)
    assert by_minute(read(feed(point(), *net))) == {0: -1500, 15: 1300, 30: -1500}
    assert by_minute(read(feed(point(), *net, *series(USED)))) == WATTS


def test_a_register_stands_at_the_end_of_its_period(read):
    assert (
        by_minute(read(home(block([9000, 9045, 9205, 9257], start=T - 900), accumulationBehaviour=1)))
        == WATTS
    )


def test_totals_and_other_quantities_beside_the_intervals_are_set_aside(read):
    summary = element("UsageSummary", overallConsumptionLastPeriod="<value>9</value><uom>72</uom>")
    recording = read(
        feed(
            point(),
            *series(block([9000, 9100], 86_400), 2),
            *series(block([5, 900_000], 30 * 86_400), 3, accumulationBehaviour=1),
            *series(block([1, 2, 3]), 4, uom=73),
            *series(block([180, 900, 208]), 5, uom=38, dataQualifier=8),
            *series(USED),
            entry(summary),
            point(2, kind=1),
            *series(block([7, 7]), of=2, uom=72),
            *series(block([7]), of=3, uom=128, commodity=9),
            point(3, kind=2),
        )
    )
    assert by_minute(recording) == WATTS
    assert reasons(recording) == {
        ("other quantities", "not electricity used"): 6,
        ("gas", "not electricity used"): 2,
        ("water", "not electricity used"): 1,
        ("billing summaries", "not interval data"): 1,
        ("mains", "a total of more than an hour"): 4,
    }


@pytest.mark.parametrize("minutes", [5, 10, 15, 30, 60])
def test_each_duration(read, minutes):
    recording = read(home(block([minutes * 10, minutes * 5, minutes], minutes * 60)))
    assert by_minute(recording) == {0: 600, minutes: 300, 2 * minutes: 60}


@pytest.mark.parametrize("minutes", [5, 15])
def test_a_change_of_duration_keeps_the_watts(read, minutes):
    later = block([minutes * 10] * (120 // minutes), minutes * 60, T + 12 * 3600)
    recording = read(home(block([300] * 12, 3600) + later))
    assert by_minute(recording) == {60 * hour: 300 if hour < 12 else 600 for hour in range(14)}


def test_neither_hourly_copies_nor_one_odd_reading_coarsen_the_rest(read):
    blocks = block([45] * 16) + block([180] * 4, 3600) + block([99], 3600, T + 4 * 3600)
    assert by_minute(read(home(blocks))) == dict.fromkeys(range(0, 240, 15), 180)


def test_the_bands_of_a_tariff_are_added(read):
    bands = [*series(block([45, 0, 0]), 1, tou=1), *series(block([0, 160, 52]), 2, tou=2)]
    assert by_minute(read(feed(point(), *bands))) == WATTS
    assert by_minute(read(feed(point(), *bands, *series(USED, 3)))) == WATTS


def test_estimates_are_missing_and_counted(read, refused):
    recording = read(home(block([45, 160, 52, 70, 80], qualities={0: 19, 1: 8, 3: 9, 4: 14})))
    assert by_minute(recording) == {0: 180, 30: 208, 60: 320}
    assert "2 readings that the utility estimated" in " ".join(recording.notes)
    assert by_minute(read(home(block([45, 160], qualities={1: 17}), defaultQuality=8))) == {15: 640}
    assert "only estimated" in refused(home(USED, defaultQuality=12))


def test_usage_points_are_homes_and_monthly_files_are_joined(write, tmp_path):
    for month in (0, 1):
        first, second = (series(block([n], start=T + 900 * month), of=n) for n in (1, 11))
        write(feed(point(1), point(11), *second, *first), f"{month}.xml")
    write(feed(entry(element("Customer", kind=1))), "customer.xml")
    homes = {own.name: by_minute(read_found(own, Settings("UTC"))) for own in find_homes(tmp_path)}
    assert homes == {"usage_point_1": {0: 4, 15: 4}, "usage_point_11": {0: 44, 15: 44}}


@pytest.mark.parametrize(("offset", "is_noted"), [(-18_000, True), (0, False)])
def test_a_home_in_another_zone_is_noted(read, offset, is_noted):
    recording = read(feed(point(), entry(element("LocalTimeParameters", tzOffset=offset)), *series(USED)))
    assert ("UTC-5" in " ".join(recording.notes)) == is_noted


def test_a_long_feed_is_read_across_its_pieces(read):
    days = [entry(block(range(day, day + 96), start=T + day * 86_400)) for day in range(20)]
    watts = list(by_minute(read(feed(entry(reading_type(accumulationBehaviour=4)), *days))).values())
    assert watts == [4 * (day + slot) for day in range(20) for slot in range(96)]


@pytest.mark.parametrize(
    "text",
    [
        "<!DOCTYPE html>\n<html><p>Sign in</html>",
        "<settings/>",
        feed(entry("News")),
        feed(*series(USED, commodity=7)),
    ],
)
def test_other_xml_is_not_readings(write, text):
    with pytest.raises(NotReadingsError):
        find_homes(write(text, "other.xml"))


def test_no_entity_is_expanded_or_fetched(refused, write):
    secret = write("45", "secret.txt")
    for declaration in (
        '[<!ENTITY a "45">]',
        f'[<!ENTITY a SYSTEM "{secret.as_uri()}">]',
        'SYSTEM "secret.txt"',
    ):
        text = home(block(["&a;"])).replace("<feed", f"<!DOCTYPE feed {declaration}><feed")
        assert "DOCTYPE" in refused(text)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (PLAIN[:-30], "not well-formed"),
        (PLAIN.replace('version="1.0"', 'version="1.0" encoding="nonsense"'), "not well-formed"),
        (home(block(["lots"])), "'lots'"),
        (home(USED, uom="Wh"), "uom is 'Wh'"),
        (home(USED, powerOfTenMultiplier=400), "is 400"),
        (home(WITHOUT_PERIODS), "no start"),
        (home(block([9000], 86_400)), "only daily or monthly"),
        (home(USED, flowDirection=19), "only the energy that was sent out"),
        (feed(entry("<a>" * 30 + "</a>" * 30), point()), "nested over 32"),
        (feed("<a>" * 100_000), "nested over 32"),
        (feed(entry("x" * 300_000)), "over 128 KiB"),
        (feed(f'<a xmlns="{"x" * 300}"/>'), "namespace"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals(refused, text, problem):
    assert problem in refused(text)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_TAGS_IN_ENTRY", "MAX_RESOURCES"])
def test_limits(refused, monkeypatch, limit):
    monkeypatch.setattr(green_button_xml, limit, 3)
    assert "shorter period" in refused(PLAIN)


def test_the_limit_on_size_holds_for_what_is_unpacked(refused, monkeypatch):
    monkeypatch.setattr(green_button_xml, "MAX_BYTES", 100_000)
    assert "MiB of XML" in refused(gzip.compress(feed("<a/>" * 50_000).encode()))
