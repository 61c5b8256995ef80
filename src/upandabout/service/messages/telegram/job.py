"""Long-polls the bot. An update's deed and the offset past it are committed together, so it is done once."""

import logging
from collections import deque

from sqlalchemy import select
from sqlalchemy.orm import Session

from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.errors import InputError
from upandabout.model.phrases import capitalised
from upandabout.service.context import Context
from upandabout.service.installation import installation, service_options
from upandabout.service.jobs import Job, JobError
from upandabout.service.messages.telegram.bot import Bot, TelegramError, Update, Written
from upandabout.service.messages.telegram.conversation import respond
from upandabout.service.store.access import Installation
from upandabout.service.store.database import StoreUnavailableError
from upandabout.service.store.incidents import Contact

_log = logging.getLogger(__name__)
_POLL_S, _POLL_WITH_REPLIES_WAITING_S, _REST_S = 20, 1, 0.1
_STRANGERS_AN_HOUR, _REPLIES_KEPT, _REPLIES_AT_A_STEP, _REPLY_KEEPS = 30, 200, 10, 10 * MINUTE
_TO_A_STRANGER = "This bot is private. If you are expected, give its administrator your Telegram ID: {}"


class TelegramReplies(Job):
    name = "telegram"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._bot: Bot | None = None
        self._settings: tuple[str, str | None] | None = None
        self._failure: TelegramError | None = None
        self._failed_at = self._refused_at = self._refused_for = 0.0
        self._replies: deque[tuple[int, str, int]] = deque(maxlen=_REPLIES_KEPT)
        """Chat, text and when it was written. A crash loses a reply, but not its deed."""
        self._strangers: dict[int, int] = {}

    def step(self) -> float:
        with self.context.store.read() as session:
            options, row = service_options(session), session.get(Installation, 1)
        if (settings := (options.telegram_api, options.telegram_token)) != self._settings:
            self.close()
            self._bot = Bot(options.telegram_api, options.telegram_token) if options.telegram_token else None
            self._settings, self._failure = settings, None
        if (bot := self._bot) is None:
            return 1
        if self._failure and abs(self.context.clock() - self._failed_at) < self._failure.wait_s:
            raise JobError(str(self._failure))
        offset = row.telegram_offset if row and row.telegram_bot == bot.identity else 0
        # Health learns of a recovery only when the poll ends.
        wait_s = 0 if self._failure and self._failure.status != 409 else _POLL_S
        try:
            updates = bot.updates(
                offset, min(wait_s, _POLL_WITH_REPLIES_WAITING_S) if self._replies else wait_s
            )
        except TelegramError as error:
            self._failure, self._failed_at = error, self.context.clock()
            raise JobError(str(error)) from None
        self._failure = None
        if updates and not self.context.stopping.is_set():
            self._take(bot, updates)
        self._send_replies(bot)
        return _REST_S

    def close(self) -> None:
        if self._bot:
            self._bot.close()
        self._replies.clear()

    def _take(self, bot: Bot, updates: list[Update]) -> None:
        for update in updates:
            if (written := update.own_words()) is None:
                continue
            with self.context.store.read() as session:
                is_known = bool(_contacts(session, written))
            texts = self._act(bot, update, written) if is_known else self._greet_stranger(written.chat.id)
            self._replies.extend((written.chat.id, text, self.context.now()) for text in texts)
        with self.context.store.write() as session:
            _move_past(session, bot, updates[-1])

    def _act(self, bot: Bot, update: Update, written: Written) -> list[str]:
        try:
            with self.context.store.write() as session:
                _move_past(session, bot, update)
                contacts = _contacts(session, written)
                return respond(session, self.context.now(), contacts, written, bot.id) if contacts else []
        except InputError as error:
            return [f"Nothing has changed. {capitalised(str(error))}"]
        except StoreUnavailableError:
            raise
        except Exception:
            # Left in the queue, it would block everybody's answers.
            _log.exception("a reply on Telegram could not be dealt with")
            return ["Something went wrong in the monitor, so nothing has changed."]

    def _greet_stranger(self, chat_id: int) -> list[str]:
        now = self.context.now()
        self._strangers = {
            own: told_at for own, told_at in self._strangers.items() if abs(now - told_at) < HOUR
        }
        if chat_id in self._strangers or len(self._strangers) >= _STRANGERS_AN_HOUR:
            return []
        self._strangers[chat_id] = now
        return [_TO_A_STRANGER.format(chat_id)]

    def _send_replies(self, bot: Bot) -> None:
        if abs(self.context.clock() - self._refused_at) < self._refused_for:
            return
        for _ in range(min(len(self._replies), _REPLIES_AT_A_STEP)):
            chat_id, text, written_at = self._replies[0]
            try:
                if self.context.now() - written_at < _REPLY_KEEPS:  # An old status may no longer be true.
                    bot.say(chat_id, text)
            except TelegramError as error:
                _log.warning("a reply on Telegram did not go: %s", error)
                if error.status not in (400, 403):
                    self._refused_at, self._refused_for = self.context.clock(), error.wait_s
                    return
            self._replies.popleft()


def _contacts(session: Session, written: Written) -> list[Contact]:
    theirs = select(Contact).where(Contact.telegram_id == written.sender.id)
    return list(session.scalars(theirs.order_by(Contact.id)))


def _move_past(session: Session, bot: Bot, update: Update) -> None:
    """Not the highest so far: after a quiet week, Telegram numbers afresh from anywhere."""
    row = installation(session)
    row.telegram_bot, row.telegram_offset = bot.identity, update.update_id + 1
