import outside
import pytest
from apprise.plugins.twilio import NotifyTwilio
from messaging import alerted, drain, fresh, new_contact, posted, set_options

from upandabout.model.errors import InputError
from upandabout.service.messages.addresses import checked_address, plugin_for, shown_address

NAME = r"<b>*x*</b> &amp; :smile: \n _Zoë_ [a](b)"
TITLE, BODY = f"{NAME}\r\nBcc: thief@example.org", f"{NAME}\nsecond line"
ONE_LINE = f"{NAME} Bcc: thief@example.org"


def send(context, sending, *addresses, **fields):
    message = posted(context, new_contact(context, *addresses, **fields), TITLE, BODY)
    drain(sending)
    return fresh(context, message)


@pytest.mark.parametrize("more", ["", "&format=html&emojis=yes"])
def test_text_stays_text_by_mail(context, sending, mail, more):
    send(context, sending, mail.address("son") + more)
    (received,) = mail.received
    assert (received["Subject"], received["Bcc"]) == (ONE_LINE, None)
    assert received.get_content_type() == "text/plain"
    assert received.get_content().splitlines() == BODY.splitlines()


def test_text_stays_text_by_webhook_and_ntfy(context, sending, hook, serve):
    ntfy = serve(outside.Ntfy)
    message = send(context, sending, f"json://{hook.host}/in", f"ntfy://{ntfy.host}/topic?format=markdown")
    assert (message.delivery, message.problem) == ("sent", None)
    for (received,) in (hook.posted(), ntfy.posted()):
        assert (received["title"], received["message"]) == (ONE_LINE, BODY)
    assert {"X-Markdown", "X-Icon"}.isdisjoint(ntfy.requests[0].headers)


def test_text_stays_text_on_telegram_with_no_preview_and_no_look_at_updates(context, sending, telegram):
    set_options(context, **telegram.options())
    message = send(context, sending, f"tgram://{telegram.token}/8?preview=yes&detect=yes", telegram_id=7)
    assert telegram.texts(8) == [f"{ONE_LINE}\n{BODY}"]
    assert telegram.texts(7) == [f"{ONE_LINE}\n{BODY}\n(home {message.home_id})"]
    assert all(sent["disable_web_page_preview"] and sent["tags"] == ["b"] for sent in telegram.sent)
    assert all(request.path.endswith("/sendMessage") for request in telegram.requests)


def test_a_long_sms_keeps_its_link(context, sending, serve, monkeypatch):
    twilio = serve(outside.Twilio)
    monkeypatch.setattr(
        NotifyTwilio, "notify_sms_url", twilio.url + "/2010-04-01/Accounts/{sid}/Messages.json"
    )
    set_options(context, public_url="https://monitor.example.org")
    contact = new_contact(context, f"twilio://{twilio.SID}:{twilio.TOKEN}@+15005550006/+447700900123")
    alerted(context, contact, body=BODY * 5)
    drain(sending)
    (text,) = twilio.texts
    assert text["To"] == "+447700900123"
    assert BODY * 5 in text["Body"]
    assert len(text["Body"].partition("/ack/upa_")[2]) == 48


def test_a_redirect_is_a_failure_and_is_not_followed(context, sending, hook, serve):
    elsewhere = serve()
    hook.status, hook.headers = 302, {"Location": elsewhere.url}
    assert send(context, sending, f"json://{hook.host}").attempts == 1
    assert not elsewhere.requests


def test_discord_is_told_to_show_no_preview():
    assert plugin_for(f"discord://{'1' * 18}/{'t' * 64}").flags & 4


@pytest.mark.parametrize(
    "url",
    [
        "",
        "SECRET@example.org",
        "https://127.0.0.1/SECRET",
        "nonsense://SECRET",
        "json://127.0.0.1/SECRET\nx",
        "json://127.0.0.1/SECRET\0",
        "json://127.0.0.1/SECRET\ud800",
        pytest.param("json://127.0.0.1/" + "SECRET" * 400, id="long"),
        "syslog://",
        "rsyslog://127.0.0.1",
        "dbus://",
        "windows://",
        "tgram://123456789:SECRET",
        "tgram://123456789:SECRET/5?template=form.json",
        "tgram://123456789:SECRET/5?TEMPLATE=form.json",
        "mailto://me:SECRET@127.0.0.1?from=a@example.org&to=b@example.org&pgpprv=key.asc",
        "mailto://me:SECRET@127.0.0.1?from=a@example.org&to=not-a-mailbox",
        "ntfy://127.0.0.1?mode=private&token=SECRET",
        f"twilio://{outside.Twilio.SID}:SECRET@+15005550006/12",
    ],
)
def test_addresses_that_reach_nobody_are_refused_without_an_echo(url):
    with pytest.raises(InputError) as refusal:
        checked_address(url)
    assert "SECRET" not in str(refusal.value) + shown_address(url)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("mailtos://me:SECRET@example.org?to=son@example.org", "e-mail to son@example.org"),
        ("ntfy://SECRET", "ntfy"),
        ("ntfy://SECRET/SECRET2?mode=cloud", "ntfy"),
        ("ntfys://ntfy.example.org/SECRET?token=tk_SECRET", "ntfy at ntfy.example.org"),
        ("jsons://me:SECRET@example.org/SECRET?+Key=SECRET", "JSON at example.org"),
        ("tgram://123456789:SECRET/5", "Telegram"),
        (f"twilio://{outside.Twilio.SID}:{outside.Twilio.TOKEN}@+15005550006/+447700900123", "Twilio"),
    ],
)
def test_an_address_is_shown_without_its_secrets(url, shown):
    assert checked_address(f" {url}\n") == url
    assert shown_address(url) == shown


def test_checking_an_address_contacts_nothing(hook):
    checked_address(f"json://{hook.host}/in")
    assert not hook.requests
