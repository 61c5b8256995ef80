import pytest
from readers.reader_samples import T, power

from upandabout.model.settings import Settings
from upandabout.readers.sources import read_path


@pytest.fixture
def folder(write):
    def folder(files):
        paths = [write(content, f"house[1]/{name}") for name, content in files.items()]
        return paths[0].parent

    return folder


def test_uk_dale(read, folder):
    files = {
        "labels.dat": "1 aggregate\n2 aggregate\n3 fridge\n10 Kettle\n",
        "channel_1.dat": f"{T} 200\n",
        "channel_2.dat": f"{T} 205\n",
        "channel_3.dat": "",
        "channel_10.dat": f"{T + 6} 2875\n{T} 0\n{T + 6} 2875\n",
        "channel_10_button_press.dat": f"{T} 1\n",
        "mains.dat": f"{T}.3 212.40 260.10 241.20\n",
    }
    recording = read(folder(files))
    assert power(recording) == {"mains": [(T, 200)], "fridge": [], "kettle": [(T, 0), (T + 6, 2875)]}
    assert (recording.home, recording.end) == ("house[1]", T + 6)
    assert "channel_2.dat" in recording.notes[0]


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


def test_one_dat_file_points_to_its_folder(refused, write):
    assert "give its folder" in refused(write(f"{T} 1\n", "channel_2.dat"))


def test_progress_follows_the_bytes_read(folder):
    files = {"labels.dat": "1 a\n2 b\n", "channel_1.dat": f"{T} 1\n", "channel_2.dat": f"{T} 1\n" * 3}
    shares = []
    read_path(folder(files), Settings("UTC"), shares.append)
    assert shares == [0, 0.25, 1, 1]
