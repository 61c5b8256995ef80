import pytest
import servers
from monitored import HandClock
from simulated import at

from upandabout.service.context import Context
from upandabout.service.store.database import Store, database_url
from upandabout.service.store.schema import bring_up_to_date


def pytest_make_parametrize_id(val, argname):
    """Gzipped bytes hold the time of day, and the workers must agree on each test's name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture
def broker():
    yield (server := servers.Broker())
    server.remove()


@pytest.fixture
def mail():
    yield (server := servers.MailServer())
    server.stop()


@pytest.fixture(scope="session")
def postgresql():
    """A test that stops it must start it again."""
    yield (server := servers.Postgresql())
    server.remove()


@pytest.fixture
def store(request, tmp_path):
    """SQLite, or PostgreSQL too with `parametrize("store", ["sqlite", "postgresql"], indirect=True)`."""
    on_postgresql = getattr(request, "param", None) == "postgresql"
    url = request.getfixturevalue("postgresql").new_database() if on_postgresql else None
    bring_up_to_date(opened := Store(database_url(tmp_path, url)))
    yield opened
    opened.close()


@pytest.fixture
def context(store):
    """Its clock stands at the simulated homes' first midnight until the test sets it."""
    yield (made := Context(store, HandClock(at(0))))
    made.stopping.set()
