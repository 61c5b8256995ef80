"""A contact's addresses are Apprise URLs. Nothing here contacts a server."""

from functools import cache
from threading import Lock
from typing import Any

from apprise import Apprise, AppriseAsset, NotifyBase
from apprise.plugins import N_MGR, url_to_dict
from apprise.plugins.email import NotifyEmail
from apprise.plugins.ntfy import NotifyNtfy
from apprise.plugins.telegram import NotifyTelegram

from upandabout.model.errors import InputError

LONGEST_ADDRESS = 2000
SOCKET_TIMEOUT_S = 10.0
UNUSABLE = "an address that cannot be used"
_REACH_NOBODY = {
    "blink1",
    "cups",
    "dbus",
    "glib",
    "gnome",
    "macosx",
    "rsyslog",
    "swiftdialog",
    "syslog",
    "windows",
}
"""The modules of plugins that write to a desktop, a log or a device."""
_NAME_FILES = ("keyfile", "subfile", "pgppub", "pgpprv")
_FILE_TEMPLATES = {"discord", "guilded", "slack", "telegram", "workflows"}
"""Elsewhere, `template` names one that the provider keeps."""
_NAME_A_SERVER = {"apprise_api", "custom_form", "custom_json", "custom_xml", "gotify", "ntfy", "smseagle"}
"""In many other URLs, what stands in the host's place is a secret."""
_IMPOSED = {
    "optional": False,  # Or a failure would be reported as a success.
    "retry": 0,
    "detect_owner": False,  # Telegram's plugin would take whoever last wrote to the bot for its owner.
    "preview": False,
    "redirect": False,  # A redirected POST becomes a GET with no message, which succeeds.
    "cto": SOCKET_TIMEOUT_S,
    "rto": SOCKET_TIMEOUT_S,
}
_DISCORD_NO_PREVIEWS = 1 << 2
_loading = Lock()


@cache
def _asset() -> AppriseAsset:
    # With no images, a phone fetches no icon from Apprise's site at each message.
    return AppriseAsset(
        app_id="upandabout",
        app_desc="upandabout",
        app_url="",
        image_url_mask="",
        image_url_logo="",
        image_path_mask=False,
        interpret_emojis=False,
        interpret_escapes=False,
        pgp_autogen=False,
        pem_autogen=False,
        allow_path=[],
    )


def load_plugins() -> None:
    """Apprise imports them all at its first URL, which should not be the first alert's."""
    with _loading:
        N_MGR.schemas()  # type: ignore[no-untyped-call]


def _module_of(plugin: type[NotifyBase]) -> str:
    return plugin.__module__.split(".")[2]


def _arguments(url: str) -> dict[str, Any]:
    if len(url) > LONGEST_ADDRESS or not url.isprintable():
        raise InputError(f"an address is one line of at most {LONGEST_ADDRESS:,} characters")
    load_plugins()
    arguments: dict[str, Any] | None = url_to_dict(url)  # type: ignore[no-untyped-call]
    if not arguments:
        raise InputError(
            "Apprise does not know this address; write it as, say, mailtos://USER:PASSWORD@HOST?to=ADDRESS, "
            "ntfys://HOST/TOPIC or, for a webhook, jsons://HOST/PATH"
        )
    module, query = _module_of(N_MGR[arguments["schema"]]), arguments.get("qsd", {})
    if module in _REACH_NOBODY:
        raise InputError(
            "this address writes to a desktop, a log or a device; give one that reaches a person"
        )
    if any(name in query for name in _NAME_FILES) or (module in _FILE_TEMPLATES and "template" in query):
        raise InputError("an address cannot name a template or key file; leave that out")
    if module in ("discord", "guilded"):
        arguments["flags"] = _DISCORD_NO_PREVIEWS
    # Left to choose, Apprise sends plain text where it can, and escapes it elsewhere.
    arguments.pop("format", None)
    return arguments | _IMPOSED


def plugin_for(url: str) -> NotifyBase:
    """A new one each time, as they are not made to be shared between threads."""
    plugin = Apprise.instantiate(_arguments(url), asset=_asset())
    if plugin is None:
        raise InputError("Apprise cannot use this address; a part is wrong or missing, or it needs a package")
    recipients = plugin.topics if isinstance(plugin, NotifyNtfy) else getattr(plugin, "targets", None)
    needs_one = isinstance(plugin, NotifyEmail | NotifyNtfy | NotifyTelegram) or _takes_phones(plugin)
    if getattr(plugin, "invalid_targets", None) or (needs_one and recipients == []):
        raise InputError(
            "this address names no recipient that will do; check its mailbox, number, topic or chat"
        )
    return plugin


def _takes_phones(plugin: NotifyBase) -> bool:
    forms: tuple[str, ...] = plugin.templates
    return "target_phone" in plugin.template_tokens and all("{targets}" in form for form in forms)


def checked_address(url: str) -> str:
    plugin_for(url := url.strip())
    return url


def shown_plugin(plugin: NotifyBase) -> str:
    """Built from parts known to be harmless: Apprise's privacy mode leaves topics and paths in."""
    if isinstance(plugin, NotifyEmail):
        return f"e-mail to {', '.join(mailbox for _, mailbox in plugin.targets)}"
    if _module_of(type(plugin)) in _NAME_A_SERVER and plugin.host:
        return f"{plugin.service_name} at {plugin.host}"
    return str(plugin.service_name)


def shown_address(url: str) -> str:
    try:
        return shown_plugin(plugin_for(url))
    except InputError:
        return UNUSABLE
