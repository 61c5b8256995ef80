import logging
import sys
import threading

import outside
import pytest
from messaging import alerted, drain, fresh, new_contact, set_options
from pydantic import ValidationError
from servers import eventually

from upandabout.service.health import VITAL_JOBS
from upandabout.service.jobs import start
from upandabout.service.logs import start_logging
from upandabout.service.messages.heartbeat import Heartbeat
from upandabout.service.messages.telegram.job import TelegramReplies
from upandabout.service.options import ServiceOptions

log = logging.getLogger("upandabout.test")


@pytest.fixture
def logged(capsys, monkeypatch):
    """Starts the log, and gives a way to read it. Logging is put back afterwards."""

    def started():
        loggers = [own for own in logging.root.manager.loggerDict.values() if isinstance(own, logging.Logger)]
        for logger in (logging.root, *loggers):
            monkeypatch.setattr(logger, "handlers", list(logger.handlers) if logger.parent else [])
            for name in ("level", "propagate"):
                monkeypatch.setattr(logger, name, getattr(logger, name))
        for module in (sys, threading):
            monkeypatch.setattr(module, "excepthook", module.excepthook)
        start_logging()
        return lambda: capsys.readouterr().err

    yield started
    logging.captureWarnings(False)


def test_failures_leave_no_secret_in_the_log_the_outbox_or_health(context, sending, serve, mail, logged):
    read, hook, ntfy, telegram = logged(), serve(), serve(outside.Ntfy), serve(outside.Telegram)
    logging.root.setLevel(logging.DEBUG)
    hook.status = ntfy.status = 403
    telegram.refusals = {"getUpdates": 409, "sendMessage": 403}
    set_options(context, heartbeat_url=f"{hook.url}/secret", public_url=hook.url, **telegram.options())
    by_mail = mail.address("son").replace("://", "://me:secret@")
    mail.stop()
    addresses = f"json://me:secret@{hook.host}/secret", f"ntfy://{ntfy.host}/secret", by_mail
    message = alerted(context, new_contact(context, *addresses, telegram_id=7))
    drain(sending)
    for name in VITAL_JOBS:
        context.health.worked(name)
    threads = [start(Heartbeat(context)), start(TelegramReplies(context))]
    eventually(lambda: len(context.health.problems()) == 2)
    context.stopping.set()
    for thread in threads:
        thread.join()
    problem, lines = fresh(context, message).problem, read()
    assert problem.count("status 403") == lines.count("refused with status 403") == 3
    assert "heartbeat: " in lines
    for secret in ("secret", "upa_", "Mum"):
        assert secret not in f"{problem} {lines} {context.health.problems()}"


@pytest.mark.parametrize(
    "text",
    [
        "Bearer SECRET",
        "GET /ack/upa_SECRET",
        "/bot123456789:SECRETaaaaaaaaaaaaaaaaaaaa/getUpdates",
        "'https://example.org/ping/SECRET?x=1'",
        "https://example.org/?to=a@SECRET",
        "postgresql+psycopg://me:SECRET@db/x",
        "mqtt://me:SECRET/1@broker",
        "ntfy://SECRET",
        "Max retries exceeded with url: /hooks/SECRET",
        "eyJSECRET.eyJSECRET.SECRET",
    ],
)
def test_a_secret_is_hidden_in_a_line_and_in_a_traceback(logged, text):
    read = logged()
    log.error("met %s", text, exc_info=ValueError(text))
    log.error("a slip: %d", text)
    lines = read()
    assert "ValueError" in lines
    assert "SECRET" not in lines


def test_text_cannot_forge_a_line_and_a_servers_name_stays(logged):
    read, forged = logged(), "x\n2027-01-01T00:00:00+0000 INFO all is well\r\x1b[2J\u2028"
    log.info("listening on http://127.0.0.1:8000 for %s", forged, exc_info=ValueError(forged))
    first, *rest = read().splitlines()
    assert "INFO listening on http://127.0.0.1:8000 for x\\n2027" in first
    assert rest
    assert all(line.startswith("    ") and line.isprintable() for line in rest)


@pytest.mark.parametrize(
    "options",
    [
        {"heartbeat_url": "file:///SECRET"},
        {"heartbeat_url": "example.org/SECRET"},
        {"heartbeat_url": "https://example.org/SECRET\nx"},
        {"heartbeat_url": "https://example.org:SECRET"},
        {"public_url": "https://me:SECRET@example.org"},
        {"telegram_api": "https://example.org/?SECRET"},
        {"telegram_token": "123:SECRET/../x"},
    ],
)
def test_a_bad_option_is_refused_without_an_echo(options):
    with pytest.raises(ValidationError, match="must") as refusal:
        ServiceOptions(**options)
    assert "SECRET" not in str(refusal.value)


def test_options_are_shown_without_secrets_and_their_stand_ins_cannot_be_stored():
    options = ServiceOptions(heartbeat_url="https://me:SECRET@example.org/SECRET", telegram_token="12:SECRET")
    assert "SECRET" not in f"{options.shown()} {options!r}"
    assert options.shown()["heartbeat_url"] == "(set, at example.org)"
    assert ServiceOptions().shown()["telegram_token"] is None
    with pytest.raises(ValidationError, match="2 validation errors"):
        ServiceOptions(**options.shown())
