"""A study's figures as text."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from analysis import Errors, errors
from experiment import BLIND, GRID, KINDS, SMOOTHED, STRAIGHT, Study, half_step_changes
from follower import length_m
from routes import is_allowed


def lines(study: Study) -> Iterator[str]:
    """The whole report on one rover."""
    profile = study.fit.robot.profile
    yield "Profile: " + ", ".join(f"{key} {value}" for key, value in profile.items())
    slopes = np.array([trip.landscape.slopes_deg() for trip in study.trips.values()])
    steep = np.mean(slopes > float(profile["incline.climb_deg"]))
    yield f"Ground: {steep:.0%} is over the limit, up to {slopes.max():.0f} deg"
    sections = {
        "Outcomes": _outcomes,
        "Error of the predicted energy, on trips that finished": _errors,
        "Simulated energy, on shared trips": _comparisons,
        "Other losses on smoothed routes, as shares of the simulated energy; they overlap": _losses,
    }
    for title, section in sections.items():
        yield title
        yield from (f"  {line}" for line in section(study))
    changes = np.abs(half_step_changes(study))
    median, most = np.percentile(changes, [50, 100])
    yield f"Half the time step moves {len(changes)} trips by a median {median:.1%}, at most {most:.1%}"


def _outcomes(study: Study) -> Iterator[str]:
    for kind in KINDS:
        yield f"{kind}: " + ", ".join(
            f"{count} {end}" for end, count in Counter(study.outcomes(kind)).most_common()
        )
    refused = set(study.trips) - set(study.trials[SMOOTHED])
    driven = refused & {*study.finished(BLIND), *study.finished(STRAIGHT)}
    yield f"Of {len(refused)} trips with no Hillwise route, {len(driven)} finished by another"


def _summary(found: Errors) -> str:
    return (
        f"median absolute {found.median_absolute:.1%}, bias {found.bias:+.1%}, "
        f"middle 80% from {found.spread[0]:+.1%} to {found.spread[1]:+.1%}, of the sum {found.total:+.1%}"
    )


def _errors(study: Study) -> Iterator[str]:
    for kind in (SMOOTHED, GRID):
        predicted, simulated = study.energies_j(kind, study.finished(kind))
        within = sum(simulated <= [study.trials[kind][seed].route.upper_j for seed in study.finished(kind)])
        yield f"{kind}: {_summary(errors(predicted, simulated))}; {within} of {len(predicted)} within the margin"


def _comparisons(study: Study) -> Iterator[str]:
    kinds, blind = (SMOOTHED, BLIND), study.trials[BLIND]
    shared = study.finished(*kinds)
    within = [
        seed for seed in shared if is_allowed(study.trips[seed], study.fit.robot, blind[seed].route.points)
    ]
    beyond = [seed for seed in shared if seed not in within]
    for which, seeds in {
        "All": shared,
        "Blind within the limits": within,
        "Blind beyond them": beyond,
    }.items():
        if seeds:
            energies = [study.energies_j(kind, seeds)[1] for kind in kinds]
            means = "; ".join(
                f"{kind}: {joules.mean():.0f} J" for kind, joules in zip(kinds, energies, strict=True)
            )
            wins = sum(np.argmin(energies, axis=0) == 0)
            yield f"{which}, mean of {len(seeds)}: {means}. Hillwise's is the least on {wins}"


def _losses(study: Study) -> Iterator[str]:
    drives = [study.trials[SMOOTHED][seed].drive for seed in study.finished(SMOOTHED)]
    battery_j = sum(d.meter.battery_j for d in drives)
    spin = sum(d.meter.rim_m for d in drives) / sum(length_m(d.track) for d in drives) - 1
    yield f"Slip and scrub at the tyres: {sum(d.slip_j for d in drives) / battery_j:.1%}"
    yield f"  The rims' travel against the rover's: {spin:+.1%}"
    yield f"Motors that drive while others brake: {sum(d.meter.opposed_j for d in drives) / battery_j:.1%}"
    yield f"Speeding up: {sum(d.speeding_up_j for d in drives) / battery_j:.1%}"
