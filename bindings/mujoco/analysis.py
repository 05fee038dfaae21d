"""The figures that a study gives. An error is (predicted - simulated) / simulated."""

from dataclasses import dataclass

import numpy as np
from experiment import Study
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


def errors(predicted_j: Floats, simulated_j: Floats) -> Errors:
    """Sum up the errors of some trips."""
    shares = predicted_j / simulated_j - 1
    low, median, high = np.percentile(shares, [10, 50, 90])
    return Errors(
        float(np.median(np.abs(shares))), median, (low, high), predicted_j.sum() / simulated_j.sum() - 1
    )


def residuals(study: Study, kind: str) -> tuple[Floats, Floats]:
    """The turning in radians, and the error, of each route that finished."""
    seeds = study.finished(kind)
    predicted, simulated = study.energies_j(kind, seeds)
    turning = [turning_rad(study.trials[kind][seed].route.points) for seed in seeds]
    return np.array(turning), predicted / simulated - 1
