"""What to evaluate."""

from dataclasses import dataclass

from upandabout.model.errors import InputError
from upandabout.study.bench.baselines import BASELINES
from upandabout.study.bench.detectors import Detector
from upandabout.study.bench.paper_entries import PAPERS
from upandabout.study.bench.pattern_entries import PATTERN_METHODS
from upandabout.study.scenarios.applying import find_scenario
from upandabout.study.simulate.plan import require_seed, require_whole

METHODS = ("default", *PAPERS, *PATTERN_METHODS, *(baseline.name for baseline in BASELINES))
TRIALS = 20
_MOST_TRIALS = 1000


@dataclass(frozen=True)
class Plan:
    scenarios: tuple[str, ...]
    methods: tuple[str, ...]
    detectors: tuple[Detector, ...]
    """The researcher's own."""
    trials: int
    """For each home and scenario, at most."""
    seed: int
    curves: bool

    def __post_init__(self) -> None:
        for name in self.scenarios:
            find_scenario(name)
        for name in self.methods:
            if name not in METHODS:
                raise InputError(f"there is no method {name!r}; give one of {', '.join(METHODS)}")
        if not self.scenarios or not self.names:
            raise InputError("there is nothing to evaluate; give at least one scenario and one method")
        taken = set(METHODS)
        for detector in self.detectors:
            if detector.name in taken:
                raise InputError(f"two methods are called {detector.name!r}; give your detector another name")
            taken.add(detector.name)
        require_whole("trials", self.trials, 1, _MOST_TRIALS)
        require_seed(self.seed)

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.methods, *(detector.name for detector in self.detectors))
