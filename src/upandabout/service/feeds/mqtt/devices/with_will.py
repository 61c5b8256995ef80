"""A device that reports on change, and whose last will tells of its death."""

from upandabout.service.feeds.mqtt.devices.device import Device
from upandabout.service.feeds.mqtt.payloads import Message


class DeviceWithWill(Device):
    """A retained "online" can outlive a power cut, so it counts only once the device has been heard live."""

    _heard_since: int | None = None
    _is_online = False

    def heard(self, message: Message) -> None:
        if message.origin == "live" and self._heard_since is None:
            self._heard_since = message.at

    def will(self, message: Message) -> None:
        self._is_online = message.says_online
        # Even "online" means that it has been away, and what changed meanwhile was never sent.
        if message.origin != "retained":
            self.lose_track()

    def lose_track(self) -> None:
        super().lose_track()
        self._heard_since = None

    def disconnected(self) -> None:
        super().disconnected()
        self._is_online = False

    def up_since(self) -> int | None:
        return self._heard_since if self._is_online else None
