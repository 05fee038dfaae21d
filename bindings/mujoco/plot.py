"""The picture: a row for each rover."""

import os
from pathlib import Path

import numpy as np
from analysis import errors, fit_turning, residuals
from experiment import GRID, KINDS, NO_ROUTE, SMOOTHED, Study
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours. Shapes and hatching tell the same things apart without them.
BLUE, ORANGE, VERMILION, SKY, YELLOW = "#0072B2", "#E69F00", "#D55E00", "#56B4E9", "#F0E442"
MARKS = {GRID: ("Grid", ORANGE, "^"), SMOOTHED: ("Smoothed", BLUE, "o")}


def save(studies: dict[str, Study], path: Path) -> None:
    """Write a PNG file, whole or not at all."""
    figure = Figure(figsize=(13, 4.8 * len(studies)))
    figure.set_layout_engine("constrained", hspace=0.06)
    grid = figure.subplots(len(studies), 3, sharex="col", sharey="col", squeeze=False)
    for (name, study), row in zip(studies.items(), grid, strict=True):
        for axes, draw in zip(row, (_energy, _turning, _outcomes), strict=True):
            axes.set_title(
                f"{name.capitalize()}: {draw(axes, study)}", loc="left", fontweight="bold", fontsize=11
            )
            axes.spines[["top", "right"]].set_visible(False)
            axes.tick_params(labelbottom=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        figure.savefig(draft, format="png", dpi=100)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _legend(axes: Axes) -> None:
    axes.legend(loc="upper left", bbox_to_anchor=(0, -0.15), frameon=False, fontsize=10)


def _energy(axes: Axes, study: Study) -> str:
    top = 0.0
    for kind, (name, colour, marker) in MARKS.items():
        predicted, simulated = study.energies_j(kind, study.finished(kind))
        label = f"{name}: median error {errors(predicted, simulated).median_absolute:.0%}"
        axes.scatter(
            predicted / 1000, simulated / 1000, s=22, c=colour, marker=marker, linewidths=0, label=label
        )
        top = max(top, predicted.max() / 1000)
    line = np.array([0, top])
    axes.plot(line, line, color="black", linewidth=1, label="Equal, and within 10%")
    axes.fill_between(line, line / 1.1, line / 0.9, color="0.88", zorder=0)
    axes.set(xlabel="Predicted, kJ", ylabel="Simulated, kJ")
    _legend(axes)
    return "energy of each trip"


def _turning(axes: Axes, study: Study) -> str:
    seeds, fit, top = study.finished(SMOOTHED, GRID), fit_turning(study), 0.0
    for kind, (name, colour, marker) in MARKS.items():
        turning, missed = residuals(study, kind, seeds)
        axes.scatter(
            np.degrees(turning), missed / 1000, s=22, c=colour, marker=marker, linewidths=0, label=name
        )
        top = max(top, turning.max())
    line = np.array([0, top])
    label = f"Fitted afterwards: {fit.j_per_rad * np.pi / 2:.0f} J for each 90°, R² {fit.r_squared:.2f}"
    axes.plot(np.degrees(line), (fit.offset_j + fit.j_per_rad * line) / 1000, "k--", linewidth=1, label=label)
    axes.axhline(0, color="0.7", linewidth=0.8, zorder=0)
    axes.set(xlabel="Turning along the route, degrees", ylabel="Simulated less predicted, kJ")
    _legend(axes)
    return "what the model misses"


def _outcomes(axes: Axes, study: Study) -> str:
    ends = np.array([study.outcomes(kind) for kind in KINDS])
    parts = {
        "Finished": (ends == "finished", SKY, ""),
        "No route": (ends == NO_ROUTE, "0.88", ""),
        "Strayed, stalled or tipped": (np.isin(ends, ["strayed", "stalled", "tipped"]), VERMILION, "//"),
        "Hit a boulder": (ends == "collided", YELLOW, ".."),
    }
    left = np.zeros(len(KINDS))
    for label, (which, colour, hatch) in parts.items():
        counts = which.sum(axis=1)
        bars = axes.barh(KINDS, counts, 0.65, left, color=colour, hatch=hatch, edgecolor="white", label=label)
        backing = {"facecolor": colour, "linewidth": 0, "pad": 0.5}
        axes.bar_label(bars, [str(count or "") for count in counts], label_type="center", bbox=backing)
        left += counts
    axes.set(xlabel="Trips", xlim=(0, len(study.trips)), ylim=(len(KINDS) - 0.5, -0.5))
    _legend(axes)
    return "how trips end"
