"""Which of a home's channels go into the table, and when each was on or out of sight."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from upandabout.model.clock import MINUTE
from upandabout.model.findings import Assessment, Channel, Gap, Use, spans_of
from upandabout.model.phrases import DESCRIBED_LOAD
from upandabout.model.settings import WATCHED_ROLES
from upandabout.model.spans import FOREVER, Spans
from upandabout.patterns.table import Switching

_ALWAYS_ON_SHARE = 0.8
_ALWAYS_ON_WATTS = 5
_BLIP = 5 * MINUTE


class Choice(NamedTuple):
    by_hand: tuple[str, ...]
    automatic: tuple[str, ...]
    always_on: tuple[str, ...]
    """Hand-operated, but hardly ever switched off."""


class Appliances:
    """An assessment's plugs, and what was recognised in its meters."""

    def __init__(self, assessment: Assessment) -> None:
        self._end = assessment.end + 1
        self.channels = {one.name: one for one in assessment.channels if one.role not in ("mains", "ignored")}
        self._uses: dict[str, list[Use]] = defaultdict(list)
        self._gaps: dict[str, list[Gap]] = defaultdict(list)
        # What was on together cannot be told from hours, so to the patterns that time is unseen.
        self._hourly = assessment.hourly
        for use in assessment.uses:
            if not use.hourly:
                self._uses[use.channel].append(use)
        for gap in assessment.gaps:
            self._gaps[gap.channel].append(gap)
        settings = assessment.settings
        self._away = settings.away_spans

    def _spans(self, uses: Iterable[Use]) -> Spans:
        # An entry in a list of switch-ons has no length.
        pairs = ((use.start, max(use.end or self._end, use.start + 1)) for use in uses)
        return Spans.of_pairs(pairs) - self._away

    def _blind(self, channel: Channel) -> Spans:
        unborn = Spans.of(-FOREVER, channel.first_seen)
        hourly = self._hourly.get(channel.name, Spans())
        return spans_of(self._gaps[channel.meter or channel.name]) | unborn | hourly | self._away

    def _is_by_hand(self, name: str, until: int) -> bool:
        """A role can change, so the last use and most others must agree."""
        votes = [use.by_hand for use in self._uses[name] if use.start < until]
        return (
            votes[-1] and 2 * sum(votes) > len(votes) if votes else self.channels[name].role in WATCHED_ROLES
        )

    def choose(self, until: int) -> Choice:
        """By what was seen before then."""
        choice: dict[str, list[str]] = {kind: [] for kind in Choice._fields}
        for name, channel in self.channels.items():
            if channel.first_seen >= until:
                continue
            uses = [use for use in self._uses[name] if use.start < until]
            seen = (~self._blind(channel)).seconds_between(0, until)
            if not self._is_by_hand(name, until):
                choice["automatic"].append(name)
            elif self._spans(uses).seconds_between(0, until) > _ALWAYS_ON_SHARE * seen:
                choice["always_on"].append(name)
            else:
                choice["by_hand"].append(name)
        return Choice(*map(tuple, choice.values()))

    def anyones_uses(self, name: str) -> Switching:
        """All but blips."""
        uses = (
            use for use in self._uses[name] if use.sign_of_life or (use.end or FOREVER) - use.start > _BLIP
        )
        return Switching(self._spans(uses), self._blind(self.channels[name]))

    def as_published(self, name: str) -> Switching:
        """Sensing takes a router's steady draw for standby, but to the paper it is on."""
        channel = self.channels[name]
        blind = self._blind(channel)
        never_rests = channel.role == "automatic" and (channel.standby_watts or 0) >= _ALWAYS_ON_WATTS
        return Switching(~blind if never_rests else self._spans(self._uses[name]), blind)

    @cached_property
    def _unnamed(self) -> Spans:
        return self._spans(
            chain(*(self._uses[name] for name in self.channels if DESCRIBED_LOAD.fullmatch(name)))
        )

    def _doubted(self, name: str) -> Spans:
        return self._spans(use for use in self._uses[name] if not use.sign_of_life)

    def is_mostly_doubted(self, name: str) -> bool:
        doubted, every = (
            spans.seconds_between(0, self._end)
            for spans in (self._doubted(name), self._spans(self._uses[name]))
        )
        return bool(2 * doubted > every)

    def residents_uses(self, name: str) -> Switching:
        """While a timer or a carer has it on, what the resident would have done with it cannot be seen."""
        unseen = self._blind(self.channels[name]) | self._doubted(name)
        if self.channels[name].meter and not DESCRIBED_LOAD.fullmatch(name):
            unseen |= self._unnamed  # Any of those may have been this one.
        return Switching(self._spans(use for use in self._uses[name] if use.sign_of_life), unseen)
