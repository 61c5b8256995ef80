"""A home's activity patterns as one line of JSON."""

import datetime as dt
import json

from upandabout.patterns.analysis import Analysis
from upandabout.patterns.classifiers.scores import Comparison, Scores
from upandabout.patterns.found import Missing, Outlier, SlotFindings
from upandabout.patterns.options import SUPPORT
from upandabout.report.json_lines import json_number, json_time


def patterns_json(analysis: Analysis) -> str:
    assessment, options, zone = analysis.assessment, analysis.options, analysis.assessment.settings.zone
    return json.dumps(
        {
            "home": assessment.home,
            "timezone": assessment.settings.timezone,
            "start": json_time(assessment.start, zone),
            "end": json_time(assessment.end, zone),
            "as_published": options.as_published,
            "support": options.support or SUPPORT,
            "threshold": options.threshold,
            "appliances": analysis.table.appliances,
            "slots": {
                found.slot.name: _slot(found, comparison, zone)
                for found, comparison in zip(analysis.slots, analysis.classifiers, strict=True)
            },
            "notes": [*assessment.notes, *analysis.doubts, *analysis.notes],
        }
    )


def _slot(found: SlotFindings, comparison: Comparison, zone: dt.tzinfo) -> dict[str, object]:
    unseen = {name: _scores(scores) for name, scores in comparison.unseen.items()}
    return {
        "from": f"{found.slot.start:02}:00",
        "to": f"{found.slot.end:02}:00",
        "days": found.days,
        "minutes": found.minutes,
        "patterns": [pattern._asdict() for pattern in found.patterns],
        "classifiers": {
            name: {**_scores(scores), "unseen": unseen.get(name)} for name, scores in comparison.later.items()
        },
        "tested_on": {key: value for key, value in vars(comparison).items() if isinstance(value, int)},
        "clusters": found.clusters,
        "outliers": [_outlier(outlier, zone) for outlier in found.outliers],
        "missing": [_missing(missing, zone) for missing in found.missing],
        "cannot": [*found.cannot, *comparison.cannot],
    }


def _scores(scores: Scores) -> dict[str, object]:
    return {name: json_number(value) for name, value in scores._asdict().items()}


def _span(found: Outlier | Missing, zone: dt.tzinfo) -> dict[str, object]:
    return {"start": json_time(found.start, zone), "end": json_time(found.end, zone)}


def _outlier(outlier: Outlier, zone: dt.tzinfo) -> dict[str, object]:
    return {**outlier._asdict(), **_span(outlier, zone), "score": json_number(outlier.score)}


def _missing(missing: Missing, zone: dt.tzinfo) -> dict[str, object]:
    return {
        **_span(missing, zone),
        "activities": missing.activities,
        "days": missing.days,
        "reason": missing.reason,
    }
