import pytest
from messaging import add, alerted, drain, fail_repeatedly, new_contact, new_incident, posted, set_options
from monitored import new_home
from sqlalchemy import update

from upandabout.model.clock import HOUR, MINUTE
from upandabout.service.health import VITAL_JOBS
from upandabout.service.jobs import JobError
from upandabout.service.messages.heartbeat import Heartbeat, beat_once
from upandabout.service.messages.vital_signs import why_alerts_may_fail
from upandabout.service.store.homes import Home
from upandabout.service.store.incidents import Incident


@pytest.fixture
def heartbeat(context, hook):
    set_options(context, heartbeat_url=f"{hook.url}/SECRET")
    for name in VITAL_JOBS:
        context.health.worked(name)
    return Heartbeat(context)


def after(context, seconds, heartbeat):
    context.clock.set(context.now() + seconds)
    heartbeat.step()


def reason(context):
    with context.store.read() as session:
        return why_alerts_may_fail(session, context.now())


def open_alert(context, home_id):
    now = context.now()
    fields = {"kind": "no_activity", "raised_at": now, "opened_at": now, "next_step_at": now + HOUR}
    return add(context, Incident(home_id=home_id, message="Nothing.", **fields))


def crowd(context, mail):
    home_id = new_home(context)
    return [new_contact(context, mail.address(f"person{n}"), home_id=home_id) for n in range(25)]


def test_it_beats_on_time_and_carries_nothing(context, heartbeat, hook):
    new_home(context)
    for seconds in (0, 59, 1, 30):
        after(context, seconds, heartbeat)
    assert [(sent.method, sent.path, sent.body) for sent in hook.requests] == [("GET", "/SECRET", b"")] * 2


@pytest.mark.parametrize("name", VITAL_JOBS)
def test_it_stops_while_a_vital_job_fails(context, heartbeat, hook, name):
    context.health.failed(name, "the database is busy")
    heartbeat.step()
    with pytest.raises(JobError, match=f"{name} fails: the database is busy"):
        after(context, 10, heartbeat)
    assert not hook.requests
    context.health.worked(name)
    after(context, 10, heartbeat)
    assert hook.requests


def test_it_stops_when_telegram_has_failed_for_long(context, heartbeat, hook):
    context.health.failed("telegram", "no")
    after(context, 0, heartbeat), after(context, 9 * MINUTE, heartbeat)
    with pytest.raises(JobError, match="Telegram"):
        after(context, MINUTE, heartbeat)
    assert len(hook.requests) == 2


def test_a_failing_watcher_is_reported_and_not_hammered(context, heartbeat, hook):
    hook.status = 404
    for _ in range(3):
        with pytest.raises(JobError, match=r"answered with status 404$"):
            after(context, 1, heartbeat)
    assert len(hook.requests) == 1


def test_a_beat_follows_no_redirect_and_reads_no_body(hook, serve):
    elsewhere = serve()
    hook.headers = {"Content-Length": 10**12}
    assert beat_once(hook.url) is None
    hook.status, hook.headers = 302, {"Location": elsewhere.url}
    assert "redirects" in beat_once(hook.url)
    assert not elsewhere.requests
    elsewhere.stop()
    assert beat_once(f"{elsewhere.url}/SECRET") == "the heartbeat's address cannot be reached (ConnectError)"


@pytest.mark.parametrize(
    ("table", "values", "why"),
    [
        (Home, {"failing_since": 1}, "cannot be judged"),
        (Home, {"created_at": 1}, "not been judged lately"),
        (Home, {"deadline": 1}, "overdue"),
        (Incident, {"next_step_at": 1}, "stalled"),
    ],
)
def test_work_left_undone_stops_it(context, heartbeat, hook, table, values, why):
    new_incident(context, new_home(context))
    assert reason(context) is None
    with context.store.write() as session:
        session.execute(update(table).values(values))
    with pytest.raises(JobError, match=why):
        heartbeat.step()
    assert not hook.requests


def test_a_message_that_nothing_picks_up(context):
    posted(context, new_contact(context))
    context.clock.set(context.now() + 6 * MINUTE)
    assert "stuck" in reason(context)


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
def test_a_dead_address_matters_only_when_an_alert_reaches_nobody(context, sending, mail):
    crowd(context, mail)
    dead = new_contact(context, mail.address("nobody"))
    posted(context, dead)
    fail_repeatedly(context, sending)
    assert reason(context) is None
    alerted(context, dead, incident=(incident := open_alert(context, dead.home_id)))
    assert reason(context) == f"an alert of home {dead.home_id} reaches nobody"
    alerted(context, new_contact(context, mail.address("son"), home_id=dead.home_id), incident=incident)
    drain(sending)
    assert reason(context) is None


def test_reaching_only_the_resident_is_not_enough(context, sending, mail):
    resident = new_contact(context, mail.address("mum"), is_resident=True)
    alerted(context, resident, incident=open_alert(context, resident.home_id))
    drain(sending)
    context.clock.set(context.now() + 3 * MINUTE)
    assert "reaches nobody" in reason(context)


def test_a_shared_mail_server_that_is_down_stops_it_until_it_is_back(context, sending, mail):
    posted(context, crowd(context, mail)[0])
    mail.stop()
    fail_repeatedly(context, sending)
    assert "server" in reason(context)
    mail.start()
    drain(sending)
    assert reason(context) is None


def test_one_contacts_own_server_being_down_does_not(context, sending, mail, hook):
    crowd(context, mail)
    posted(context, new_contact(context, f"json://{hook.host}"))
    hook.stop()
    fail_repeatedly(context, sending)
    assert reason(context) is None


def test_refusals_for_the_only_contact_stop_it(context, sending, mail):
    posted(context, new_contact(context, mail.address("nobody")))
    fail_repeatedly(context, sending)
    assert "keep failing" in reason(context)


@pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)
def test_a_server_that_has_since_delivered_is_not_down(context, sending, mail):
    other = crowd(context, mail)[0]
    posted(context, other), drain(sending)
    context.clock.set(context.now() + 1)
    locked_out = new_contact(context, mail.address("son").replace("://", "://son:wrong@"))
    posted(context, locked_out)
    fail_repeatedly(context, sending)
    assert "refuses a login" in reason(context)
    posted(context, other), drain(sending)
    context.clock.set(context.now() + 1)
    posted(context, locked_out)
    fail_repeatedly(context, sending, times=6)
    assert reason(context) is None
    mail.stop()
    posted(context, other)
    fail_repeatedly(context, sending, times=6)
    assert "is down" in reason(context)
