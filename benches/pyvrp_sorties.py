"""Prints the least energy that PyVRP finds in ten seconds for sorties from station 0.

It reads JSON: the battery, and the energy of each leg, in watt-hours.
"""

import json
import sys

import numpy as np
import pyvrp
from pyvrp.stop import MaxRuntime

# PyVRP takes whole numbers.
PER_WH = 1000


def least_wh(battery_wh: float, legs_wh: list[list[float]]) -> float:
    legs, count = np.rint(np.array(legs_wh) * PER_WH).astype(np.int64), len(legs_wh)
    data = pyvrp.ProblemData(
        locations=[pyvrp.Location(0, 0) for _ in range(count)],
        clients=[pyvrp.Client(location=site) for site in range(1, count)],
        depots=[pyvrp.Depot(location=0)],
        vehicle_types=[pyvrp.VehicleType(count, max_distance=round(battery_wh * PER_WH))],
        distance_matrices=[legs],
        duration_matrices=[np.zeros_like(legs)],
    )
    return float(pyvrp.solve(data, MaxRuntime(10), seed=1).cost()) / PER_WH


print(least_wh(*json.load(sys.stdin)))
