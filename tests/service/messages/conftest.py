import outside
import pytest
from messaging import set_options

from upandabout.service.messages.sending import Sending
from upandabout.service.messages.telegram.job import TelegramReplies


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


@pytest.fixture
def replies(context, telegram):
    set_options(context, **telegram.options())
    yield (made := TelegramReplies(context))
    made.close()


@pytest.fixture
def write(context, telegram, replies):
    """Gives what the bot says back."""

    def write(text, user=7_000_000_007, date=None, **fields):
        before = len(telegram.sent)
        telegram.write(user, text, date or context.now(), **fields)
        replies.step()
        return "\n".join(sent["text"] for sent in telegram.sent[before:])

    return write
