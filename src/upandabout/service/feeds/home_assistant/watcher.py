"""One feed's thread: it connects, catches up, follows the changes, and begins again after any break."""

import logging
import time
from threading import Event, Lock, Thread

from pydantic import BaseModel

from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.phrases import spoken_duration
from upandabout.readers.feeds.held import BEAT
from upandabout.service.context import Context, FeedState
from upandabout.service.feeds.home_assistant import history
from upandabout.service.feeds.home_assistant.backfill import Backfill
from upandabout.service.feeds.home_assistant.config import HomeAssistantFeed
from upandabout.service.feeds.home_assistant.keeper import Keeper
from upandabout.service.feeds.home_assistant.ledger import Ledger
from upandabout.service.feeds.home_assistant.link import Link, LinkError, TooLargeError, opened
from upandabout.service.feeds.home_assistant.problems import entity_problems
from upandabout.service.feeds.home_assistant.restarts import WITNESSES
from upandabout.service.feeds.home_assistant.states import GONE, Row, live_rows
from upandabout.service.intake import CLOCK_SLACK
from upandabout.service.store.database import StoreUnavailableError
from upandabout.service.store.homes import Feed

_log = logging.getLogger(__name__)
FIRST_REST_S, _LONGEST_REST_S, PING_EVERY_S = 1.0, 30.0, 20.0
_LONGEST_PIECE, _SHORTEST_PIECE = 6 * HOUR, 10 * MINUTE
_NO_HISTORY = "Home Assistant's History integration is off, so what happens during a break stays unseen."


class _Installation(BaseModel):
    state: str
    components: list[str]


class Watcher:
    def __init__(self, context: Context, keeper: Keeper, feed: Feed) -> None:
        self._context, self._keeper, self._feed = context, keeper, feed
        self._config = HomeAssistantFeed.model_validate(feed.config)
        self._memory = feed.memory
        """As last given to the keeper."""
        self._piece_s, self._rest_s = _LONGEST_PIECE, FIRST_REST_S
        self._state: FeedState | None = None
        self._stopping, self._showing = Event(), Lock()
        Thread(target=self._run, name=f"home assistant {feed.id}", daemon=True).start()

    def stop(self) -> None:
        with self._showing:
            self._stopping.set()

    def show(self, state: FeedState | None = None) -> None:
        """Or the same again, with what has changed at the keeper."""
        with self._showing:
            self._state = state = state or self._state
            if state and not self._stopping.is_set():
                problems = filter(None, [state.problem, self._keeper.refusals.get(self._feed.id)])
                self._context.feed_states[self._feed.id] = FeedState(
                    state.connected, " ".join(problems) or None, state.catching_up or self._keeper.is_behind
                )

    def _run(self) -> None:
        rest_s, last_problem = 0.0, None
        while not self._stopping.wait(rest_s):
            self._expects_return, least_rest_s = False, 0
            try:
                self._watch()
            except LinkError as error:
                problem, least_rest_s = str(error), error.rest_s
                if isinstance(error, TooLargeError):
                    self._piece_s = max(self._piece_s // 2, _SHORTEST_PIECE)
            except StoreUnavailableError:
                problem, self._expects_return = "The monitor's database cannot be used.", True
            except Exception as error:
                problem = f"The feed has a fault (an unexpected {type(error).__name__})."
                if problem != last_problem:
                    _log.exception("feed %d failed", self._feed.id)
            # After a break, judging waits for the first try, but not for a server that stays away.
            self.show(FeedState(False, problem, catching_up=self._expects_return))
            self._rest_s = FIRST_REST_S if self._expects_return else min(2 * self._rest_s, _LONGEST_REST_S)
            rest_s, last_problem = max(self._rest_s, least_rest_s), problem

    def _watch(self) -> None:
        self._keeper.store()
        ledger = Ledger(self._config, self._memory)
        with opened(self._config, self._context.clock, self._stopping) as link:
            installation = _Installation.model_validate(link.ask("get_config"))
            if installation.state != "RUNNING":
                raise LinkError("Home Assistant is starting or stopping.")
            self.show(FeedState(True, catching_up=True))
            has_history = "history" in installation.components
            present = self._catch_up(link, ledger, has_history)
            self._expects_return = True
            self._follow(link, ledger, present, [] if has_history else [_NO_HISTORY])

    def _catch_up(self, link: Link, ledger: Ledger, has_history: bool) -> dict[str, Row]:
        now = self._context.now()
        link.subscription = link.send("subscribe_entities", entity_ids=[*ledger.trackers, *WITNESSES])
        while not link.events:
            link.reply(link.subscription)
        present = {row.entity_id: row for row in live_rows(link.events.popleft()[1], {}, now)}
        _require_same_clock(max([now, *(row.at for row in present.values())]), now)
        backfill = Backfill(link, ledger, present, now)
        if has_history:
            _require_same_clock(history.committed(link), now)
            for _ in backfill.pieces(self._piece_s):
                self._hand_over(ledger)
                self._keeper.store()
        backfill.finish()
        self._take_events(link, ledger, present)
        self._hand_over(ledger)
        self._keeper.store()
        return present

    def _follow(self, link: Link, ledger: Ledger, present: dict[str, Row], notes: list[str]) -> None:
        ping_at = time.monotonic() + PING_EVERY_S
        while True:
            self.show(FeedState(True, " ".join([*entity_problems(ledger.trackers, present), *notes])))
            link.listen()
            now = self._context.now()
            is_beat = now // BEAT > (ledger.bookmark or 0) // BEAT
            if is_due := is_beat or time.monotonic() > ping_at:
                link.ask("ping")  # Every change from before it has come before its answer.
                ping_at = time.monotonic() + PING_EVERY_S
            has_news = self._take_events(link, ledger, present)
            if is_due:
                ledger.watched_until(now)
            if has_news or is_beat:
                self._hand_over(ledger)

    def _take_events(self, link: Link, ledger: Ledger, present: dict[str, Row]) -> bool:
        has_news = False
        while link.events:
            came_at, event = link.events.popleft()
            for row in live_rows(event, present, came_at):
                _require_same_clock(row.at, came_at)
                if row.entity_id in ledger.trackers:
                    if row.entity_id not in present:
                        ledger.take(row._replace(state=GONE))
                    ledger.take(row)
                    present[row.entity_id], has_news = row, True
        return has_news

    def _hand_over(self, ledger: Ledger) -> None:
        reports, self._memory = ledger.drained()
        if not self._keeper.hold(self._feed, reports, self._memory):
            self._keeper.store()


def _require_same_clock(theirs: float, ours: float) -> None:
    """Either may be the wrong one. Once they agree, back-fill brings what was missed."""
    if abs(theirs - ours) > CLOCK_SLACK:
        raise LinkError(
            f"Home Assistant's clock is {spoken_duration(int(min(abs(theirs - ours), 2**33)))} "
            f"{'ahead of' if theirs > ours else 'behind'} the monitor's, so nothing is read; set them right."
        )
