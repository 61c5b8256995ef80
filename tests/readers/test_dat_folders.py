import gzip

import pytest
from readers.reader_samples import T, at, power

from upandabout.model.settings import Settings
from upandabout.readers.finding import find_homes
from upandabout.readers.formats import row_files
from upandabout.readers.sources import one_home, read_found, read_path


@pytest.fixture
def folder(write):
    def folder(files):
        paths = [write(content, f"house[1]/{name}") for name, content in files.items()]
        return paths[0].parent

    return folder


def rows(*pairs, start=T):
    return "".join(f"{start + seconds} {value}\n" for seconds, value in pairs)


def steady(watts, start, end, step=60):
    return rows(*((seconds, watts) for seconds in range(start, end, step)))


def fast(*pairs):
    return rows(*((seconds, f"{watts} 999.00 241.20") for seconds, watts in pairs))


def since_t(recording, name):
    return [(time - T, watts) for time, watts in power(recording)[name]]


def test_uk_dale(read, folder):
    files = {
        "labels.dat": "1 aggregate\n2 aggregate\n3 fridge\n10 Kettle\n",
        "channel_1.dat": f"{T} 200\n",
        "channel_2.dat": f"{T} 205\n",
        "channel_3.dat": "",
        "channel_10.dat": f"{T + 6} 2875\n{T} 0\n{T + 6} 2875\n",
        "channel_10_button_press.dat": f"{T + 3} 1\n",
        "README.txt": "hello",
    }
    recording = read(folder(files))
    assert power(recording) == {"mains": [(T, 200)], "fridge": [], "kettle": [(T, 0), (T + 6, 2875)]}
    assert (recording.home, recording.end, recording.notes) == ("house[1]", T + 6, ())
    assert recording.account.formats == ("UK-DALE",)
    assert set(recording.account.set_aside) == {
        ("channel_2.dat", "another meter gave the whole house", 1),
        ("kettle", "a repeated time", 1),
    }


@pytest.mark.parametrize("order", [range(14), range(13, -1, -1), [*range(3, 14), *range(9)]])
@pytest.mark.parametrize("chunk_bytes", [40, 4096])
def test_mains_dat_keeps_the_first_watts_of_every_six_seconds(read, folder, monkeypatch, order, chunk_bytes):
    monkeypatch.setattr(row_files, "_CHUNK_BYTES", chunk_bytes)
    monkeypatch.setattr(row_files, "_WHOLE_BYTES", 0)
    monkeypatch.setattr(row_files, "_ROWS_BETWEEN_THINNINGS", 2)
    house = folder({"mains.dat": fast(*((second + 0.3, 100.5 + second) for second in order))})
    for path in (house, house / "mains.dat"):
        assert power(read(path)) == {"mains": [(T, 100.5), (T + 6, 106.5), (T + 12, 112.5)]}


def test_site_meters_take_turns_with_a_gap_between_and_are_never_added(read, folder):
    files = {
        "labels.dat": "1 aggregate\n",
        "channel_1.dat": steady(900, 0, 10_800),
        "mains.dat": fast(*((second, 200) for second in range(3600, 7200, 60))),
    }
    recording = read(folder(files))
    assert since_t(recording, "mains") == [
        *((second, 900) for second in range(0, 3600, 60)),
        *((second, 200) for second in range(3540 + 1200, 7200, 60)),
        *((second, 900) for second in range(7140 + 1200, 10_800, 60)),
    ]
    assert "channel_1.dat only where mains.dat is silent: 101 readings" in recording.notes[0]


def hoover_home(presses, mains_until=1800, hoover=((0, 1500), (6, 0), (1200, 1500)), witness="aggregate"):
    return {
        "labels.dat": f"1 hoover\n2 {witness}\n",
        "channel_1.dat": rows(*hoover),
        "channel_1_button_press.dat": rows(*presses),
        "channel_2.dat": steady(200, 0, mains_until),
    }


@pytest.mark.parametrize("witness", ["aggregate", "fridge"])
def test_a_silent_plug_whose_button_is_off_draws_nothing(read, folder, witness):
    recording = read(folder(hoover_home([(1200, 1), (6, 0), (6, 0)], witness=witness)))
    zeros = [(second, 0) for second in range(6, 1200, 120)]
    assert since_t(recording, "hoover") == [(0, 1500), *zeros, (1200, 1500)]
    assert recording.notes == (
        "Silences with the plug's own button off were read as 0 W, not as lost readings: hoover.",
    )


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(hoover_home([]), id="never pressed"),
        pytest.param(hoover_home([(0, 1)]), id="on"),
        pytest.param(hoover_home([(6, 0), (1200, 1)], mains_until=1), id="the logger is silent too"),
        pytest.param(hoover_home([(0, 0)], hoover=[(0, 0), (60, 1500)]), id="switched on unheard"),
    ],
)
def test_any_other_silence_stays_a_gap(read, folder, files):
    recording = read(folder(files))
    assert rows(*((second, int(w)) for second, w in since_t(recording, "hoover"))) == files["channel_1.dat"]
    assert not recording.notes


def test_watts_in_a_button_file_are_refused(refused, folder):
    assert "other than 0 and 1" in refused(folder(hoover_home([(0, 1500)])))


def test_an_appliance_on_both_of_redds_legs_is_one_channel(read, folder):
    labels = ["mains", "mains", "oven", "oven", "washer_dryer", "dishwaser", "washer_dryer", "furance"]
    files = {f"channel_{number}.dat": rows((0, 2**number)) for number in range(1, 9)}
    files["labels.dat"] = "".join(f"{number} {label}\n" for number, label in enumerate(labels, 1))
    house = folder(files)
    recording = read(house)
    watts = {name: readings[0][1] for name, readings in power(recording).items()}
    assert watts == {"mains": 6, "oven": 24, "washer_dryer": 160, "dishwasher": 64, "furnace": 256}
    assert recording.account.formats == ("REDD",)


@pytest.mark.parametrize(
    ("labels", "year", "zone"),
    [
        ("1 aggregate\n", 2014, "Europe/London"),
        ("1 mains\n2 mains\n", 2011, "America/New_York"),
        ("1 aggregate\n", 2026, None),
        ("1 mains\n2 mains\n", 2014, None),
        ("1 kettle\n", 2014, None),
    ],
)
def test_the_zone_is_given_only_for_the_data_sets_own_years(folder, labels, year, zone):
    house = folder({"labels.dat": labels, "channel_1.dat": f"{at(f'{year}-05-01T00:00Z')} 1\n"})
    assert one_home(house).timezone == zone


def test_a_download_is_assessed_house_by_house(write, tmp_path):
    for number, labels in enumerate(["1 kettle_radio\n", "1 tv\n", "broken"], 1):
        write(labels, f"ukdale/house_{number}/labels.dat")
        write(rows((0, number)), f"ukdale/house_{number}/channel_1.dat")
    write("name: UK-DALE", "ukdale/metadata/dataset.yaml")
    homes = find_homes(tmp_path / "ukdale")
    assert [home.name for home in homes] == ["house_1", "house_2", "house_3"]
    assert [power(read_found(home, Settings("UTC"))) for home in homes[:2]] == [
        {"kettle_radio": [(T, 1)]},
        {"tv": [(T, 2)]},
    ]


def test_gzipped_files_in_any_letter_case(read, folder):
    files = {"Labels.dat": "2 tv\n3 iron\n", "CHANNEL_2.DAT": rows((0, 1)), "mains.dat": fast((0, 2))}
    files = {f"{name}.gz": gzip.compress(text.encode()) for name, text in files.items()}
    files |= {"channel_3.dat": rows((0, 3)), "channel_3.dat.gz": b"left over"}
    assert power(read(folder(files))) == {"mains": [(T, 2)], "tv": [(T, 1)], "iron": [(T, 3)]}


def test_redd_sums_its_legs_and_tells_repeated_labels_apart(read, folder):
    files = {
        "labels.dat": "1 mains\n2 mains\n3 lighting\n4 lighting\n",
        "channel_1.dat": f"{T} 100.5\n{T + 2} 300\n{T + 1} 200\n{T + 600} 9\n",
        "channel_2.dat": f"{T} 10\n{T + 1} 20\n{T + 2} 30\n",
        "channel_3.dat": f"{T} 3\n",
        "channel_4.dat": f"{T} 4\n",
    }
    assert power(read(folder(files))) == {
        "mains": [(T, 110.5), (T + 1, 220), (T + 2, 330)],
        "lighting_3": [(T, 3)],
        "lighting_4": [(T, 4)],
    }


@pytest.mark.parametrize(
    "content",
    [
        f"{T} 1\r\n{T + 6} 2\r\n",
        f"\ufeff{T} 1\n\n{T + 6} 2\n\n",
        f"{T}\t1\n  {T + 6}.5   2 \n{T + 9} NA",
        f"9 2800\n{T} 1\n{T + 6} 2\n",
    ],
)
def test_an_untidy_dat_file(read, folder, content):
    recording = read(folder({"labels.dat": "2 tv\n", "channel_2.dat": content}))
    assert power(recording) == {"tv": [(T, 1), (T + 6, 2)]}


@pytest.mark.parametrize(
    ("labels", "content", "words"),
    [
        (None, f"{T} 1\n", "labels.dat: is missing"),
        ("", f"{T} 1\n", "labels.dat: is empty"),
        ("2 tv\nkettle\n", f"{T} 1\n", "labels.dat, line 2"),
        ("2 tv\n", f"{T} 1\n\n17684", "channel_2.dat, line 3: '17684'"),
        ("2 tv\n", f"{T} 1\n{T} 1 2\n", "channel_2.dat, line 2"),
        ("2 tv\n", f"{T} 1\n\n{T} on\n", "channel_2.dat, line 3, column 'watts': 'on'"),
        ("2 tv\n", b"\xff\xfe\0", "not UTF-8"),
        ("2 tv\n", "", "has no readings"),
    ],
)
def test_a_bad_dat_folder(refused, folder, labels, content, words):
    files = {"channel_2.dat": content} | ({} if labels is None else {"labels.dat": labels})
    assert words in refused(folder(files))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("mains.dat", fast((0, 212)) + f"{T + 1}.3 21", "mains.dat, line 2"),
        ("mains.dat", "nan 1 2 3\n", "is not seconds since 1970"),
        ("mains.dat", "1e300 1 2 3\n", "is not seconds since 1970"),
        ("channel_2.dat", steady(1, 0, 9000) + "\n" + steady(1, 0, 9000) + "oops\n", "line 302: 'oops'"),
        ("channel_2.dat", rows((0, 1)) + "1" * 5000, "line 2: is over 1,000 bytes"),
        ("channel_2.dat", steady(1, 0, 9000).encode() + b"\xe9\n", "line 151: is not UTF-8"),
        ("channel_2.dat", gzip.compress(steady(1, 0, 9000).encode())[:-20], "cut short"),
        ("channel_2.dat", gzip.compress(gzip.compress(rows((0, 1)).encode())), "not UTF-8"),
        ("channel_2.dat", gzip.compress(b"1 1\n" * 100_000), "over 200 times its size"),
    ],
    ids=range(9),
)
def test_a_fault_in_any_chunk_is_refused_by_its_line(refused, folder, monkeypatch, name, content, words):
    monkeypatch.setattr(row_files, "_CHUNK_BYTES", 1000)
    assert words in refused(folder({"labels.dat": "2 tv\n", name: content}))


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_HOME_BYTES", "MAX_ROWS"])
def test_limits(refused, folder, monkeypatch, limit):
    monkeypatch.setattr(row_files, limit, 50)
    assert "holds more than" in refused(folder({"labels.dat": "2 tv\n", "channel_2.dat": steady(1, 0, 9000)}))


def test_the_limit_on_size_holds_after_unpacking(refused, folder, monkeypatch):
    monkeypatch.setattr(row_files, "MAX_FILE_BYTES", 1500)
    files = {"labels.dat": "2 tv\n", "channel_2.dat.gz": gzip.compress(steady(1, 0, 9000).encode())}
    assert "holds more than" in refused(folder(files))


def test_one_file_is_read_alone_if_it_is_a_whole_meter(read, refused, folder):
    files = {f"channel_{number}.dat": rows((0, number)) for number in (1, 2, 3)}
    house = folder(files | {"labels.dat": "1 mains\n2 mains\n3 tv\n", "channel_3_button_press.dat": ""})
    recording = read(house / "channel_3.dat")
    assert (power(recording), recording.notes) == ({"tv": [(T, 3)]}, ())
    for name in ("channel_1.dat", "labels.dat", "channel_3_button_press.dat"):
        assert "give its folder" in refused(house / name)


def test_progress_follows_the_bytes_read(folder):
    files = {"labels.dat": "1 a\n2 b\n", "channel_1.dat": f"{T} 1\n", "channel_2.dat": f"{T} 1\n" * 3}
    shares = []
    read_path(folder(files), Settings("UTC"), shares.append)
    assert shares == [0, 0.25, 1]


@pytest.mark.parametrize("ending", ["", "\n\n"], ids=["clean", "untidy"])
def test_a_file_of_several_chunks_is_read_whole_if_it_is_clean(read, folder, monkeypatch, ending):
    monkeypatch.setattr(row_files, "_CHUNK_BYTES", 100)
    lines = "".join(f"{T + 6 * row} {row % 7}\n" for row in range(200))
    recording = read(folder({"labels.dat": "2 tv\n", "channel_2.dat": lines + ending}))
    assert power(recording) == {"tv": [(T + 6 * row, row % 7) for row in range(200)]}
