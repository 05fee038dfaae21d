"""Drive two rovers along Hillwise's routes in MuJoCo, and set their energy beside the prediction."""

import argparse
from pathlib import Path

import plot
import report
from calibration import FITTED_SEEDS
from experiment import GRID, ROVERS, SMOOTHED, study

FEWEST_TRIPS = 3


def main(arguments: list[str] | None = None) -> None:
    """Print the report, and draw the picture if it is asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trips", type=int, default=60, help="how many trips (default: %(default)s)")
    parser.add_argument(
        "--first-seed", type=int, default=3000, help="the first trip's seed (default: %(default)s)"
    )
    parser.add_argument(
        "--fitted",
        type=int,
        default=len(FITTED_SEEDS),
        help="how many trips to fit to (default: %(default)s)",
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw the results in this PNG file")
    options = parser.parse_args(arguments)
    if options.trips < FEWEST_TRIPS or options.first_seed < 0:
        parser.error(f"--trips must be at least {FEWEST_TRIPS}, and --first-seed at least 0")
    if options.plot and (options.plot.suffix.lower() != ".png" or not options.plot.parent.is_dir()):
        parser.error("--plot must name a .png file in a folder that exists")

    seeds = range(options.first_seed, options.first_seed + options.trips)
    fitted = range(FITTED_SEEDS[0], FITTED_SEEDS[0] + options.fitted)
    if options.fitted < FEWEST_TRIPS or set(seeds) & set(fitted):
        parser.error(
            f"--fitted must be at least {FEWEST_TRIPS}, and no trip may have one of its seeds, from {FITTED_SEEDS[0]}"
        )
    studies = {}
    for name, rig in ROVERS.items():
        print(f"# The {name} rover, seeds {seeds[0]} to {seeds[-1]}", flush=True)
        studies[name] = study(rig, seeds, fitted)
        if len(studies[name].finished(SMOOTHED, GRID)) < FEWEST_TRIPS:
            parser.error(
                f"fewer than {FEWEST_TRIPS} trips finished on Hillwise's routes; ask for more --trips"
            )
        print(*report.lines(studies[name]), "", sep="\n")
    if options.plot:
        plot.save(studies, options.plot)


if __name__ == "__main__":
    main()
