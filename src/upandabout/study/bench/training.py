"""All that a fitted method may learn from."""

from dataclasses import replace

from upandabout.engine import assess_recording
from upandabout.model.errors import InputError
from upandabout.model.findings import Assessment
from upandabout.study.bench.replay import Replay


def assess_training(replay: Replay, train_until: int) -> Assessment:
    """Of a recording that ends where the training does. Raises InputError if it shows no appliance."""
    readings = replay.recording.readings.known_within(0, train_until)
    trained = assess_recording(replace(replay.recording, readings=readings, end=train_until), replay.settings)
    if not set(trained.usual_day.channels) - {meter.name for meter in trained.meters}:
        raise InputError("the papers score appliances, and the training days show none")
    return trained
