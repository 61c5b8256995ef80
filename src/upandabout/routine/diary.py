"""The last half year's signs of life and coverage, from which the routine is read."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from upandabout.model.arrays import Flags, Ints, Times, no_times
from upandabout.model.clock import DAY
from upandabout.model.spans import FOREVER, Spans

REMEMBERED_DAYS = 150
"""Nothing older than this shapes the routine."""
SHARE_DAYS = 28
"""How far back to look for how much each channel tells."""
KEPT_DAYS = REMEMBERED_DAYS + SHARE_DAYS + 7
"""Enough for the oldest remembered silence to be judged just as it was on the day."""
_ECHOES = np.arange(1, 15)[:, None] * DAY


@dataclass(frozen=True)
class Track:
    signs: Times = field(default_factory=no_times)
    watched: Spans = field(default_factory=Spans)
    """When the channel was one that could show a person."""
    seen: Spans = field(default_factory=Spans)
    """When it was, and could be seen."""

    @cached_property
    def missed(self) -> Spans:
        return self.watched - self.seen

    @cached_property
    def _hidden_echoes(self) -> Times:
        echoes = (self.signs + _ECHOES).ravel() if len(self.missed) else no_times()
        return np.sort(echoes[self.missed.contains(echoes)])

    def echoes_between(self, starts: Times, ends: Times) -> tuple[Ints, Ints]:
        """How many signs the two weeks before showed at these hours, and how many of them fall in a gap."""
        hidden = self._hidden_echoes.searchsorted(ends) - self._hidden_echoes.searchsorted(starts)
        return self.signs_between(starts - _ECHOES, ends - _ECHOES).sum(axis=0), hidden

    def signs_between(self, starts: Times, ends: Times) -> Ints:
        return self.signs.searchsorted(ends) - self.signs.searchsorted(starts)


@dataclass(frozen=True)
class Diary:
    tracks: dict[str, Track] = field(default_factory=dict)
    proven_from: int = FOREVER
    """Until then every channel might turn out to be a fridge or a meter, and a silence says nothing."""

    def extended(self, name: str, signs: Times, watched: Spans, blind: Spans, proven_from: int) -> "Diary":
        if name not in self.tracks and not len(watched):
            return self
        old = self.tracks.get(name) or Track()
        signs = np.append(old.signs, signs[watched.contains(signs)])
        track = Track(signs, old.watched | watched, old.seen | (watched - blind))
        return Diary(dict(sorted((self.tracks | {name: track}).items())), min(self.proven_from, proven_from))

    def trimmed(self, until: int) -> "Diary":
        start = until - KEPT_DAYS * DAY
        return Diary(
            {
                name: Track(
                    t.signs[t.signs >= start], t.watched.within(start, until), t.seen.within(start, until)
                )
                for name, t in self.tracks.items()
            },
            self.proven_from,
        )

    @cached_property
    def seen(self) -> Spans:
        """When anything that could show a person could be seen."""
        return Spans.union(track.seen for track in self.tracks.values())

    @cached_property
    def signs(self) -> Times:
        return self.signs_of(np.ones(len(self.tracks), bool))

    def signs_of(self, chosen: Flags) -> Times:
        parts = [track.signs for track, wanted in zip(self.tracks.values(), chosen, strict=True) if wanted]
        return np.sort(np.concatenate([no_times(), *parts]))

    def last_sign(self, before: int) -> tuple[int, str] | None:
        earlier = (
            (track.signs[: track.signs.searchsorted(before)], name) for name, track in self.tracks.items()
        )
        return max(((int(signs[-1]), name) for signs, name in earlier if len(signs)), default=None)
