import gzip

from calling import administrator, answer, refusal
from simulated import at

from upandabout.web.api import history

CSV = "time,kettle\n" + "".join(
    f"{at(-1, f'07:{minute:02}').isoformat()},{minute % 2 * 2800}\n" for minute in range(60)
)


def test_a_file_as_the_body(api, home, tmp_path):
    receipt = answer(
        api.put(f"{home}/history?filename=../../past.csv.gz", content=gzip.compress(CSV.encode()))
    )
    assert (receipt["channels"], receipt["first"]) == (["kettle"], at(-1, "07:00").isoformat())
    assert receipt["accepted"] > 0
    assert not any((tmp_path / "uploads").iterdir())
    assert (tmp_path / "uploads").stat().st_mode & 0o077 == 0


def test_refusals_name_no_path_and_leave_nothing(api, home, tmp_path, monkeypatch):
    message = refusal(api.post(f"{home}/history?filename=letter.csv", content=b"Dear Mum"))
    assert "letter.csv" in message
    assert str(tmp_path) not in message
    assert "curl -T" in refusal(api.post(f"{home}/history?filename=a.csv", files={"file": CSV}), 415)
    assert "filename" in refusal(api.post(f"{home}/history", content=CSV))
    for name in ("..", "a%00.csv", "x" * 300):
        assert "filename" in refusal(api.post(f"{home}/history?filename={name}", content=CSV))
    monkeypatch.setattr(history, "KEEP_FREE", 2**62)
    assert refusal(api.post(f"{home}/history?filename=a.csv", content=CSV), 507)
    monkeypatch.setattr(history, "MAX_BYTES", 100)
    assert refusal(api.post(f"{home}/history?filename=a.csv", content=iter([CSV.encode()])), 413)
    assert not any((tmp_path / "uploads").iterdir())


def test_one_at_a_time_and_a_start_clears_what_a_kill_left(api, context, home, tmp_path):
    with api.app.state.uploads.file_called("left.csv") as file:
        file.write_text(CSV)
        assert refusal(api.post(f"{home}/history?filename=a.csv", content=CSV), 409)
        with administrator(context, tmp_path):
            assert not file.exists()
