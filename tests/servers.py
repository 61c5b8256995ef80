"""Real servers on loopback, which a test can take away and bring back."""

import email
import email.policy
import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import pytest
from aiosmtpd.controller import Controller


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=20):
    """What `check` gives once that is true."""
    limit = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < limit, f"still {result!r} after {seconds} s"
        time.sleep(0.02)
    return result


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def lacking(package):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{package} is not installed")


def program(name, package):
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    found = shutil.which(name, path=os.pathsep.join(folders))
    if found is None:
        lacking(package)
    return found


class Broker:
    def __init__(self, *extra_config):
        self.program, self.port = program("mosquitto", "mosquitto"), free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="broker"))
        lines = [f"listener {self.port} 127.0.0.1", "allow_anonymous true", "persistence true"]
        lines += [f"persistence_location {self.folder}/", "user root", "max_queued_messages 100000"]
        (self.folder / "mosquitto.conf").write_text("\n".join([*lines, *extra_config, ""]))
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        command = [self.program, "-c", self.folder / "mosquitto.conf"]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        eventually(lambda: listens(self.port))

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)


class Postgresql:
    def __init__(self):
        initdb, self.control = program("initdb", "PostgreSQL"), program("pg_ctl", "PostgreSQL")
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="postgresql"))
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run(initdb, "-D", "data", "-U", "tester", "--auth=trust", "--no-sync", "-E", "UTF8")
        self.start()

    def _run(self, *command, check=True):
        subprocess.run(command, cwd=self.folder, user=self.user, check=check, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self._run(self.control, "start", "-D", "data", "-w", "-l", "log", "-o", options)

    def stop(self, check=True):
        """As in a crash."""
        self._run(self.control, "stop", "-D", "data", "-w", "-m", "immediate", check=check)

    def new_database(self):
        name, server = f"test_{uuid.uuid4().hex}", f"postgresql://tester@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def remove(self):
        self.stop(check=False)
        shutil.rmtree(self.folder)


class MailServer:
    """Refuses any address that starts with "nobody"."""

    def __init__(self):
        self.port, self.received, self.controller = free_port(), [], None
        self.start()

    def address(self, name):
        """An Apprise URL."""
        return f"mailto://127.0.0.1:{self.port}?from=monitor@example.org&to={name}@example.org&smtp=127.0.0.1"

    def to(self, name):
        return [mail for mail in self.received if f"{name}@example.org" in mail["To"]]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 no such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        mail.received_at = time.time()
        self.received.append(mail)
        return "250 OK"

    def start(self):
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="localhost")
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None
