"""What a device reported, to the watts that the engine can believe. Plain watts come out as they went in."""

from upandabout.service.judging.settling.channel import Settled, settled
from upandabout.service.judging.settling.limits import LOOKS_BACK, REACHES_BACK

__all__ = ["LOOKS_BACK", "REACHES_BACK", "Settled", "settled"]
