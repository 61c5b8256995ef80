"""The comparison as one HTML file that loads nothing from elsewhere."""

import jinja2

from upandabout.report.templating import assets, environment
from upandabout.study.bench import wording
from upandabout.study.bench.curves import against_false_alarms, over_time
from upandabout.study.bench.scoring import Comparison, Score

_OWN_COLOURS = 3


def render_comparison(comparison: Comparison) -> str:
    own = [detector.name for detector in comparison.plan.detectors]

    def looks(score: Score) -> str:
        """A method keeps its colour from page to page; its second signal is dashed."""
        _, method, signal, _ = score.key
        colour = f"own-{own.index(method) % _OWN_COLOURS}" if method in own else f"hue-{method}"
        return f"{colour} dashed" if signal in ("window", "week", "missing") else colour

    templates = environment().overlay(loader=jinja2.PackageLoader("upandabout.study.bench"))
    return templates.get_template("comparison.html").render(
        comparison=comparison,
        sections=[
            (section, [against_false_alarms(section.scores, comparison.swept), over_time(section.scores)])
            for section in wording.sections(comparison)
        ],
        wording=wording,
        looks=looks,
        style=assets("theme.css", "page.css", "charts.css"),
    )
