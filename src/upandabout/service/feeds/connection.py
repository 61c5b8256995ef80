"""What a kind of feed provides."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence

from pydantic import BaseModel

from upandabout.service.context import Context
from upandabout.service.store.homes import Feed


class Connection(ABC):
    """One link to a broker or a server, shared by the feeds that name it. It reconnects by itself.

    It hands reports to `intake.accept`, and keeps `context.feed_states` true for its feeds.
    """

    def __init__(self, context: Context) -> None:
        self.context = context

    @abstractmethod
    def serve(self, feeds: Sequence[Feed]) -> None:
        """From now on, these feeds and no others. The first call starts it. Returns at once."""

    @abstractmethod
    def close(self) -> None:
        """Stores what it holds, and returns within a few seconds."""


class FeedConfig(BaseModel, ABC):
    """Each kind's has a literal `kind`, and is stored as `model_dump(mode="json")`."""

    @abstractmethod
    def shown(self) -> dict[str, object]:
        """With no secret in it."""

    @abstractmethod
    def link(self) -> Hashable:
        """Equal for the feeds that can share a connection."""

    @abstractmethod
    def connection(self, context: Context) -> Connection: ...
