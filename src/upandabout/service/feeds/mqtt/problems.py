"""What has gone wrong with a broker, in words for the administrator."""

import socket
import ssl

NO_DATABASE = "The database is away, so readings are being held until it returns."
TOO_MUCH_HELD = "The database has been away too long to hold more readings, so they are left with the broker."
_REFUSALS = {
    "Bad user name or password": "The broker refused the user or the password.",
    "Not authorized": "The broker refused the user or the password.",
    "Unsupported protocol version": "The broker does not speak MQTT 5; Mosquitto does from version 1.6.",
}


class LinkError(Exception):
    """Its message is a whole sentence."""


def refused_connection(reason: str) -> str:
    return _REFUSALS.get(reason, f"The broker refused the connection: {reason.lower()}.")


def lost_connection(error: Exception, was_accepted: bool) -> str:
    match error:
        case LinkError():
            return str(error)
        case ssl.SSLCertVerificationError():
            reason = error.verify_message.rstrip(".")
            return (
                f"The broker's certificate cannot be trusted ({reason}); check the host's name, or give ca."
            )
        case socket.gaierror():
            return "The broker's host name cannot be found."
        case ConnectionRefusedError():
            return "Nothing answers at the broker's address; is it running, and on that port?"
        case OSError() if was_accepted:
            return "The connection to the broker was lost."
        case ssl.SSLError() | ConnectionError():
            return "The broker hung up; check the port, and whether it wants mqtt:// or mqtts://."
        case OSError():
            return "The broker cannot be reached."
    return f"The connection to the broker ended with an unexpected {type(error).__name__}."
