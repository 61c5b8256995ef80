"""Mocks on loopback of the services that messages go to, written from their owners' documents."""

import base64
import json
import re
import threading
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl


class WebServer:
    """Takes anything, as a webhook or a heartbeat's watcher does."""

    def __init__(self):
        self.requests, self.status, self.headers = [], 200, {}
        self.answering = threading.Event()
        """Clear it, and the server hangs."""
        self.answering.set()
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"] or 0))
                request = SimpleNamespace(
                    method=self.command, path=self.path, headers=self.headers, body=body
                )
                mock.requests.append(request)
                mock.answering.wait()
                status, answer = mock.answer(request)
                content = json.dumps(answer).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(content), **mock.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

            def handle_error(self, *_):
                """A client that gave up."""

        self.server = Server(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        return self.status, {"error": f"about {request.path}"} if self.status >= 400 else {}

    def posted(self):
        return [json.loads(request.body) for request in self.requests]

    def stop(self):
        self.answering.set()
        self.server.shutdown()
        self.server.server_close()


class Ntfy(WebServer):
    """docs.ntfy.sh/publish: JSON goes to the root, and must name its topic."""

    def answer(self, request):
        message = json.loads(request.body)
        if request.path != "/" or not re.fullmatch(r"[-\w]{1,64}", message.get("topic", "")):
            return 400, {"code": 40009, "http": 400, "error": "invalid request: topic invalid"}
        if self.status != 200:
            return self.status, {
                "code": self.status * 100 + 1,
                "http": self.status,
                "error": message["topic"],
            }
        return 200, {"id": "a1", "event": "message", **message}


class Twilio(WebServer):
    """twilio.com/docs/messaging/api/message-resource: a form, basic authentication, 1,600 characters."""

    SID, TOKEN = "AC" + "a" * 32, "b" * 32

    def __init__(self):
        super().__init__()
        self.texts = []

    def answer(self, request):
        form = dict(parse_qsl(request.body.decode()))
        login = base64.b64encode(f"{self.SID}:{self.TOKEN}".encode()).decode()
        if request.headers["Authorization"] != f"Basic {login}":
            return 401, {"code": 20003, "message": "Authenticate", "status": 401}
        is_whole = {"To", "From", "Body"} <= form.keys() and len(form["Body"]) <= 1600
        if request.path != f"/2010-04-01/Accounts/{self.SID}/Messages.json" or not is_whole:
            return 400, {"code": 21602, "message": "Bad request", "status": 400}
        self.texts.append(form)
        return 201, {"sid": "SM1", "status": "queued"}


class _TelegramHtml(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.text, self.tags = "", []
        self.feed(source)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


class Telegram(WebServer):
    """core.telegram.org/bots/api: getUpdates and sendMessage. A poll waits at most `longest_poll_s`."""

    TOKEN = "123456789:AAbotsecretbotsecretbotsecretbotsec"

    def __init__(self, longest_poll_s=0):
        super().__init__()
        self.token, self.longest_poll_s = self.TOKEN, longest_poll_s
        self.updates, self.next_id, self.sent = [], 500, []
        self.refusals = {}
        """A status by method."""
        self._changed = threading.Condition()

    def options(self):
        return {"telegram_api": self.url, "telegram_token": self.token}

    def write(self, user, text, date, kind="message", **fields):
        """As a person does to the bot."""
        message = {"message_id": self.next_id, "date": date, "from": {"id": user, "is_bot": False}}
        message |= {"chat": {"id": user, "type": "private"}} | ({"text": text} if text else {})
        with self._changed:
            self.updates.append({"update_id": self.next_id, kind: message | fields})
            self.next_id += 1
            self._changed.notify_all()

    def quoted(self, text, date):
        """One of the bot's messages, for `reply_to_message`."""
        bot = {"id": int(self.token.partition(":")[0]), "is_bot": True}
        return {
            "message_id": 1,
            "date": date,
            "from": bot,
            "chat": {"id": 1, "type": "private"},
            "text": text,
        }

    def texts(self, chat):
        return [message["text"] for message in self.sent if message["chat_id"] == chat]

    def answer(self, request):
        bot, _, method = request.path.rpartition("/")
        status = self.refusals.get(method) if bot == f"/bot{self.token}" else 401
        if status:
            more = {"parameters": {"retry_after": 30}} if status == 429 else {}
            return status, {"ok": False, "error_code": status, "description": f"No: {request.path}", **more}
        return {"getUpdates": self._updates, "sendMessage": self._send}[method](json.loads(request.body))

    def _updates(self, given):
        with self._changed:
            # As in Telegram's own server, an offset far beyond the queue confirms nothing.
            if (offset := given.get("offset", 0)) <= self.next_id + 10:
                self.updates = [update for update in self.updates if update["update_id"] >= offset]
            self._changed.wait_for(lambda: self.updates, min(given.get("timeout", 0), self.longest_poll_s))
            return 200, {"ok": True, "result": self.updates[: given.get("limit", 100)]}

    def _send(self, given):
        text, tags = given["text"], []
        if given.get("parse_mode") == "HTML":
            parsed = _TelegramHtml(text)
            text, tags = parsed.text.replace("\r\n", "\n"), parsed.tags
        if not 1 <= len(text) <= 4096 or not set(tags) <= {"b", "i", "u", "s", "a", "code", "pre"}:
            return 400, {"ok": False, "error_code": 400, "description": "Bad Request"}
        self.sent.append(given | {"text": text, "tags": tags})
        return 200, {"ok": True, "result": {"message_id": len(self.sent), "text": text}}
