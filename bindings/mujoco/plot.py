"""The picture: a row for each rover."""

import os
from pathlib import Path

import numpy as np
from analysis import errors, residuals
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
        label = f"{name}: median error {errors(predicted, simulated).median_absolute:.1%}"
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
    for kind, (name, colour, marker) in MARKS.items():
        turning, error = residuals(study, kind)
        axes.scatter(
            np.degrees(turning), 100 * error, s=22, c=colour, marker=marker, linewidths=0, label=name
        )
    margin = float(study.fit.robot.profile["margin.energy_percent"])
    label = f"Above this, the margin of {margin}% covers it"
    axes.axhline(100 / (1 + margin / 100) - 100, color="black", linestyle="--", linewidth=1, label=label)
    axes.axhline(0, color="0.7", linewidth=0.8, zorder=0)
    axes.set(xlabel="Turning along the route, degrees", ylabel="Error of the prediction, %")
    _legend(axes)
    return "error of each trip"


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
