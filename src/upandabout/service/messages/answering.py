"""What is added to a message so that its reader can answer it."""

import re

from upandabout.service.messages.routes import Route

_HOME_TAG = re.compile(r"\n\(home (\d{1,18})\)\Z")


def how_to_acknowledge(route: Route, link: str | None, has_telegram: bool, has_other_homes: bool) -> str:
    if route.takes_replies:
        reply = "reply to this message with OK" if has_other_homes else "reply OK"
        ways = f"{reply}, or open {link}" if link else f"{reply}."
    elif link:
        ways = f"open {link}"
    elif has_telegram:
        ways = "reply OK to its copy in Telegram."
    else:
        return (
            "Replies to this message are not read. Tell whoever runs the monitor that you have seen it; "
            "until they record that, it may be repeated."
        )
    return f"To say that you have seen this, {ways}"


def with_home_tag(text: str, home_id: int) -> str:
    """Telegram quotes a message in any reply to it, and so tells us the home. Nobody else's text is last."""
    return f"{text}\n(home {home_id})"


def tagged_home(text: str) -> int | None:
    tag = _HOME_TAG.search(text)
    return int(tag[1]) if tag else None
