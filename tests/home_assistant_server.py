"""A stand-in for Home Assistant's WebSocket API, after its source and a run of 2026.12.4."""

import datetime as dt
import json
from contextlib import suppress
from threading import RLock, Thread

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

TOKEN = "eyJhbGciOiJIUzI1NiJ9.c2VjcmV0.c2lnbmF0dXJl"
READING_COMMANDS = {
    "get_config",
    "subscribe_entities",
    "unsubscribe_events",
    "ping",
    "history/stream",
    "history/history_during_period",
}


def _seconds(stamp):
    return dt.datetime.fromisoformat(stamp).timestamp()


class HomeAssistant:
    def __init__(self, clock):
        self.clock, self.lock = clock, RLock()
        self.states, self.recorded, self.uncommitted = {}, [], []
        self.unrecorded, self.components = set(), ["history", "recorder"]
        self.commands, self.tokens, self.sockets, self.subscribers = [], [], set(), {}
        self.is_up, self.is_frozen, self.run_state, self.redirect = True, False, "RUNNING", None
        self.server = serve(self._serve, "127.0.0.1", 0, process_request=self._admit, close_timeout=0.1)
        self.url = f"http://127.0.0.1:{self.server.socket.getsockname()[1]}"
        Thread(target=self.server.serve_forever, daemon=True).start()

    def close(self):
        self.hang_up()
        self.server.shutdown()
        assert set(self.commands) <= READING_COMMANDS

    def set(self, entity_id, state, unit=None, **attributes):
        """Like the real one, it does nothing if nothing has changed."""
        attributes |= {"unit_of_measurement": unit} if unit else {}
        with self.lock:
            old, state = self.states.get(entity_id), str(state)
            if old and (old["s"], old["a"]) == (state, attributes):
                return
            now = max(self.clock() + 0.25, old["lu"] + 0.001 if old else 0)
            is_new = not old or old["s"] != state
            new = {"s": state, "a": attributes, "lu": now, "lc": now if is_new else old["lc"]}
            self.states[entity_id] = new
            self._record(entity_id, new)
            self._tell(
                entity_id, {"c": {entity_id: _difference(old, new)}} if old else _added(entity_id, new)
            )

    def remove(self, entity_id):
        with self.lock:
            del self.states[entity_id]
            self._record(entity_id, {"s": "", "a": {}, "lu": (now := self.clock() + 0.25), "lc": now})
            self._tell(entity_id, {"r": [entity_id]})

    def stop(self):
        """It records nothing about that. The test writes the states anew."""
        self.is_up = False
        self.hang_up()
        self.states.clear()

    def hang_up(self):
        for websocket in list(self.sockets):
            websocket.close()

    def purge(self, before):
        self._commit()
        self.recorded = [(entity_id, row) for entity_id, row in self.recorded if row["lu"] >= before]

    def _record(self, entity_id, state):
        if entity_id not in self.unrecorded:
            kept = {name: value for name, value in state["a"].items() if name != "restored"}
            self.uncommitted.append((entity_id, state | {"a": kept}))

    def _commit(self):
        self.recorded += self.uncommitted
        self.uncommitted = []

    def _tell(self, entity_id, event):
        for websocket, (number, entity_ids) in list(self.subscribers.items()):
            if entity_id in entity_ids and not self.is_frozen:
                with suppress(ConnectionClosed):
                    websocket.send(json.dumps({"id": number, "type": "event", "event": event}))

    def _admit(self, websocket, request):
        if self.redirect:
            response = websocket.respond(302, "")
            response.headers["Location"] = self.redirect
            return response
        if request.path != "/api/websocket":
            return websocket.respond(404, "")
        return None if self.is_up else websocket.respond(502, "")

    def _serve(self, websocket):
        self.sockets.add(websocket)
        with suppress(ConnectionClosed):
            websocket.send(json.dumps({"type": "auth_required", "ha_version": "2026.12.4"}))
            self.tokens.append(token := json.loads(websocket.recv())["access_token"])
            websocket.send(json.dumps({"type": "auth_ok" if token == TOKEN else "auth_invalid"}))
            for text in websocket if token == TOKEN else ():
                command = json.loads(text)
                with self.lock:
                    self.commands.append(command["type"])
                    for reply in () if self.is_frozen else self._replies(websocket, command):
                        websocket.send(json.dumps({"id": command["id"], **reply}))
        self.sockets.discard(websocket)
        self.subscribers.pop(websocket, None)

    def _replies(self, websocket, command):
        done = {"type": "result", "success": True, "result": None}
        match command["type"]:
            case "ping":
                yield {"type": "pong"}
            case "get_config":
                yield done | {"result": {"state": self.run_state, "components": self.components}}
            case "subscribe_entities":
                self.subscribers[websocket] = (command["id"], command["entity_ids"])
                own = {
                    name: _short(one) for name, one in self.states.items() if name in command["entity_ids"]
                }
                yield from (done, {"type": "event", "event": {"a": own}})
            case "unsubscribe_events":
                yield done
            case "history/stream" if "history" in self.components:
                empty = {"type": "event", "event": {"states": {}, "start_time": 0, "end_time": self.clock()}}
                yield from (done, empty)
                self._commit()
                yield empty
            case "history/history_during_period" if "history" in self.components:
                yield done | {"result": self._history(command)}
            case _:
                yield {"type": "result", "success": False, "error": {"code": "unknown_command"}}

    def _history(self, command):
        start, end = _seconds(command["start_time"]), _seconds(command["end_time"])
        found = {}
        for entity_id, row in self.recorded:
            if entity_id not in command["entity_ids"]:
                continue
            if row["lu"] < start:
                found[entity_id] = [{"s": row["s"], "a": row["a"], "lu": start}]
            elif start < row["lu"] < end:
                is_new = row["lc"] == row["lu"]
                if is_new or not command.get("significant_changes_only", True):
                    short = {key: value for key, value in row.items() if key != "lc" or not is_new}
                    found.setdefault(entity_id, []).append(short)
        return found


def _short(state):
    """Here it is `lu` that is left out when the two are equal; in the history it is `lc`."""
    return {key: value for key, value in state.items() if key != "lu" or value != state["lc"]} | {"c": "01J"}


def _added(entity_id, state):
    return {"a": {entity_id: _short(state)}}


def _difference(old, new):
    added = {"s": new["s"], "lc": new["lc"]} if new["s"] != old["s"] else {"lu": new["lu"]}
    if changed := {name: value for name, value in new["a"].items() if old["a"].get(name) != value}:
        added["a"] = changed
    removed = list(old["a"].keys() - new["a"].keys())
    return {"+": added | {"c": "01K"}} | ({"-": {"a": removed}} if removed else {})
