"""From fused masses to a day's status, for the default method and the papers' alike."""

from typing import NamedTuple

import numpy as np

from upandabout.model.findings import Status, Window
from upandabout.model.settings import Settings
from upandabout.routine.day_grid import window_names
from upandabout.routine.evidence import Mass, fuse


class Verdict(NamedTuple):
    status: Status
    belief: float
    plausibility: float
    windows: tuple[Window, ...]


def verdicts(windows: Mass, settings: Settings) -> list[Verdict]:
    """For masses by [day, window]."""
    days, names = fuse(windows, axis=1), window_names(settings.window_hours)
    rows = zip(
        days.belief.tolist(), days.plausibility.tolist(), np.stack(windows, axis=2).tolist(), strict=True
    )
    return [
        Verdict(
            "usual"
            if belief >= settings.threshold
            else "unusual"
            if plausibility < settings.threshold
            else "uncertain",
            belief,
            plausibility,
            tuple(Window(name, *mass) for name, mass in zip(names, masses, strict=True)),
        )
        for belief, plausibility, masses in rows
    ]
