import socket
import stat
import subprocess
import sys
from contextlib import closing

import httpx
import pytest
from servers import eventually, free_port, listens
from serving import Monitor


def command(*arguments):
    return [sys.executable, "-m", "upandabout", *map(str, arguments)]


def complaint(*arguments):
    done = subprocess.run(command("serve", *arguments), capture_output=True, text=True, timeout=60)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    return done.stderr


def test_with_no_options_it_keeps_private_files_in_the_data_folder_and_stops_cleanly(tmp_path):
    environment, port = {"HOME": str(tmp_path)}, free_port()
    token = subprocess.check_output(command("token"), env=environment, text=True).strip()
    with subprocess.Popen(
        command("serve", "--port", port), env=environment, stderr=subprocess.PIPE
    ) as serving:
        try:
            eventually(lambda: listens(port), 60)
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as api:
                assert api.get("/api/homes").status_code == 401
                assert (
                    api.get("/api/homes", headers={"Authorization": f"Bearer {token}"}).json()["items"] == []
                )
            with socket.socket() as elsewhere:
                assert elsewhere.connect_ex(("127.0.0.2", port))
        finally:
            serving.terminate()
        log = serving.communicate()[1].decode()
    assert (serving.returncode, token in log) == (0, False)
    (database,) = tmp_path.rglob("upandabout.sqlite")
    files = [database.parent, *database.parent.rglob("*")]
    assert not any(path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) for path in files)
    assert not any(token.encode() in path.read_bytes() for path in files if path.is_file())


def test_a_second_monitor_is_refused(tmp_path, postgresql):
    with closing(Monitor(tmp_path, url := postgresql.new_database())) as first:
        first.start()
        assert "already running on" in complaint("--data", first.data, "--port", free_port())
        assert "that database" in complaint(
            "--data", tmp_path / "other", "--database", url, "--port", free_port()
        )
        assert "cannot listen" in complaint("--data", tmp_path / "other", "--port", first.port)


@pytest.mark.parametrize(
    ("name", "cause"), [("", "cannot be the data folder"), ("upandabout.sqlite", "is damaged")]
)
def test_a_file_in_the_way_is_named_and_left_alone(tmp_path, name, cause):
    (file := tmp_path / "data" / name).parent.mkdir(exist_ok=True)
    file.write_text("notes " * 50)
    assert cause in complaint("--data", tmp_path / "data", "--port", free_port())
    assert file.read_text() == "notes " * 50
