"""Drive each seeded trip by four routes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from calibration import FITTED_SEEDS, calibrate
from driving import Drive, drive
from landscape import Floats, Trip, seeded_trip
from routes import Route, plan
from rover import Rig

import hillwise

ROVERS = {"skid-steered": Rig(steered=False), "steered": Rig(steered=True)}
SMOOTHED, GRID, BLIND, STRAIGHT = KINDS = (
    "Hillwise, smoothed",
    "Hillwise, on the grid",
    "Blind to slope",
    "Straight line",
)
NO_ROUTE = "no route"
STEP_CHECK_TRIPS = 10


@dataclass(frozen=True)
class Trial:
    """A route, and the drive along it."""

    route: Route
    drive: Drive

    @property
    def simulated_j(self) -> float:
        """What the meter read."""
        return self.drive.meter.battery_j


@dataclass(frozen=True)
class Study:
    """All the drives of one rover."""

    rig: Rig
    fit: hillwise.FitReport
    trips: dict[int, Trip]
    #: By kind of route, then by seed. A trip that has no route of a kind has no trial.
    trials: dict[str, dict[int, Trial]]

    def outcomes(self, kind: str) -> list[str]:
        """One outcome for every trip."""
        trials = self.trials[kind]
        return [trials[seed].drive.outcome if seed in trials else NO_ROUTE for seed in self.trips]

    def finished(self, *kinds: str) -> list[int]:
        """The seeds of the trips that finished by every one of these routes."""
        outcomes = zip(self.trips, *map(self.outcomes, kinds), strict=True)
        return [seed for seed, *ends in outcomes if set(ends) == {"finished"}]

    def energies_j(self, kind: str, seeds: list[int]) -> tuple[Floats, Floats]:
        """The predicted and the simulated energies."""
        trials = [self.trials[kind][seed] for seed in seeds]
        return np.array([t.route.predicted_j for t in trials]), np.array([t.simulated_j for t in trials])


def study(rig: Rig, seeds: Iterable[int], fitted_seeds: Iterable[int] = FITTED_SEEDS) -> Study:
    """Calibrate, then plan and drive every trip with that one profile."""
    fit = calibrate(rig, fitted_seeds)
    trips = {seed: seeded_trip(seed) for seed in seeds}
    trials: dict[str, dict[int, Trial]] = {kind: {} for kind in KINDS}
    for seed, trip in trips.items():
        for kind, route in _routes(trip, fit.robot).items():
            if route is not None:
                trials[kind][seed] = Trial(route, drive(trip.landscape, rig, route.points))
    return Study(rig, fit, trips, trials)


def _routes(trip: Trip, profile: hillwise.Robot) -> dict[str, Route | None]:
    level = replace(trip.landscape, heights=np.zeros_like(trip.landscape.heights))
    return {
        SMOOTHED: plan(trip, profile, smooth=True),
        GRID: plan(trip, profile, smooth=False),
        BLIND: plan(replace(trip, landscape=level), profile, smooth=True),
        STRAIGHT: Route(np.array([trip.start, trip.goal]), predicted_j=np.nan, upper_j=np.nan),
    }


def half_step_changes(study: Study) -> Floats:
    """The share by which half the time step moves the energy of the first smoothed routes."""
    rig = replace(study.rig, time_step_s=study.rig.time_step_s / 2)
    changes = []
    for seed in study.finished(SMOOTHED)[:STEP_CHECK_TRIPS]:
        trial = study.trials[SMOOTHED][seed]
        changes.append(
            drive(study.trips[seed].landscape, rig, trial.route.points).meter.battery_j / trial.simulated_j
            - 1
        )
    return np.array(changes)
