"""The figures that a study gives. An error is (predicted - simulated) / simulated."""

from dataclasses import dataclass

import numpy as np
from experiment import GRID, SMOOTHED, Study
from follower import turning_rad
from landscape import Floats


@dataclass(frozen=True)
class Errors:
    """Relative errors, summed up."""

    median_absolute: float
    #: The median.
    bias: float
    #: The 10th and the 90th percentile.
    spread: tuple[float, float]
    #: The error of the sum over all trips.
    total: float


@dataclass(frozen=True)
class TurningFit:
    """A line through the missing energy against the route's turning, fitted after the fact."""

    j_per_rad: float
    offset_j: float
    r_squared: float
    #: The smoothed routes' errors if each is corrected by a line that was fitted without its trip.
    corrected: Errors


def errors(predicted_j: Floats, simulated_j: Floats) -> Errors:
    """Sum up the errors of some trips."""
    shares = predicted_j / simulated_j - 1
    low, median, high = np.percentile(shares, [10, 50, 90])
    return Errors(
        float(np.median(np.abs(shares))), median, (low, high), predicted_j.sum() / simulated_j.sum() - 1
    )


def residuals(study: Study, kind: str, seeds: list[int]) -> tuple[Floats, Floats]:
    """Each route's turning in radians, and the joules that its prediction missed."""
    predicted, simulated = study.energies_j(kind, seeds)
    return np.array(
        [turning_rad(study.trials[kind][seed].route.points) for seed in seeds]
    ), simulated - predicted


def fit_turning(study: Study) -> TurningFit:
    """Fit over the grid routes and the smoothed ones, of the trips that finished by both."""
    seeds = study.finished(SMOOTHED, GRID)
    turning, missed = np.hstack([residuals(study, kind, seeds) for kind in (SMOOTHED, GRID)])
    slope, offset = np.polyfit(turning, missed, 1)
    predicted, simulated = study.energies_j(SMOOTHED, seeds)
    for index, seed in enumerate(seeds):
        others = np.tile(seeds, 2) != seed
        predicted[index] += np.polyval(np.polyfit(turning[others], missed[others], 1), turning[index])
    return TurningFit(slope, offset, np.corrcoef(turning, missed)[0, 1] ** 2, errors(predicted, simulated))
