"""An assessment as one HTML file that loads nothing from elsewhere."""

import base64
import hashlib

from upandabout.model.findings import Assessment
from upandabout.report.channel_summaries import channel_summaries
from upandabout.report.charts.band import band_by_day, band_by_window, unusual_days_path
from upandabout.report.charts.calendar import months
from upandabout.report.charts.coverage import coverage_path
from upandabout.report.charts.probability_table import probability_tables
from upandabout.report.charts.switch_ons import appliances
from upandabout.report.charts.timeline import Timeline
from upandabout.report.day_summaries import day_summaries
from upandabout.report.templating import assets, environment
from upandabout.report.verdict import fresh_until, verdict_on, verdict_when_opened_later


def render_page(assessment: Assessment, now: int) -> str:
    timeline = Timeline.of(assessment)
    summaries = day_summaries(assessment, timeline)
    script = assets("expire_verdict.js", "choose_day.js")
    template = environment().get_template("page.html")
    return template.render(
        assessment=assessment,
        now=now,
        zone=timeline.zone,
        verdict=verdict_on(assessment, now),
        later_verdict=verdict_when_opened_later(assessment),
        fresh_until=fresh_until(assessment),
        timeline=timeline,
        date_ticks=timeline.ticks(),
        summaries=summaries,
        months=months(summaries),
        appliances=appliances(assessment, timeline),
        band_by_day=band_by_day(assessment.days),
        band_by_window=band_by_window(assessment.days, assessment.settings.window_hours),
        unusual_days_path=unusual_days_path(assessment.days),
        probability_tables=probability_tables(assessment.usual_day),
        coverage_path=coverage_path(assessment.days),
        channels=channel_summaries(assessment),
        style=assets("theme.css", "page.css", "calendar.css", "charts.css", "print.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
