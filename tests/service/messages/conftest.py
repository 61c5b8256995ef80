import outside
import pytest

from upandabout.service.messages.sending import Sending


@pytest.fixture
def serve():
    """Starts a mock of the given kind."""
    started = []
    yield lambda kind=outside.WebServer: started.append(kind()) or started[-1]
    for server in started:
        server.stop()


@pytest.fixture
def hook(serve):
    return serve()


@pytest.fixture
def telegram(serve):
    return serve(outside.Telegram)


@pytest.fixture
def sending(context):
    yield (job := Sending(context))
    job.close()
