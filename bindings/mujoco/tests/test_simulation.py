import math

import numpy as np
import pytest
from driving import drive
from follower import turning_rad
from landscape import Landscape, ramp, seeded_trip
from meter import WINDING_W_PER_NM2, Meter
from rover import GRAVITY_MPS2, MASS_KG, Rig, Rover, build

SKID = Rig(steered=False)
EAST = np.array([[5.0, 15.2], [20.0, 15.2]])
both_rovers = pytest.mark.parametrize("rig", [SKID, Rig(steered=True)], ids=["skid", "steered"])


def test_the_ground_has_the_heights_and_orientation_of_an_oblong_map():
    heights = np.random.default_rng(1).uniform(-0.3, 0.3, (7, 12)) + np.arange(7)[:, None] * 0.4 - 5
    rover = Rover(Landscape(heights, np.zeros((7, 12), bool), cell_m=2.0), SKID, np.array([9.0, 7.0]), 0.0)
    for (row, col), height in np.ndenumerate(heights):
        # Row 0 is the northern one. The nudge towards the middle keeps the ray inside the edge.
        centre = np.array([2 * col + 1.0, 13.0 - 2 * row])
        assert rover.ground_m(centre + 1e-5 * ((12, 7.3) - centre)) == pytest.approx(height, abs=1e-3)


@both_rovers
def test_the_rover_has_the_stated_mass(rig):
    assert build(ramp(0), rig).body_mass.sum() == pytest.approx(MASS_KG)


@both_rovers
@pytest.mark.parametrize("slope_deg", [15, -15])
def test_a_ramp_adds_m_g_h_to_the_metered_work(rig, slope_deg):
    level, sloped = drive(ramp(0), rig, EAST), drive(ramp(slope_deg), rig, EAST)
    rise_m = (sloped.track[-1, 0] - sloped.track[0, 0]) * math.tan(math.radians(slope_deg))
    assert sloped.meter.shaft_j - level.meter.shaft_j == pytest.approx(
        MASS_KG * GRAVITY_MPS2 * rise_m, rel=0.03
    )
    assert abs(sloped.slip_j) < 0.02 * abs(sloped.lift_j)
    assert sloped.meter.battery_j > max(sloped.meter.shaft_j, 0)


def test_a_braking_motor_gives_nothing_back():
    meter = Meter()
    meter.add(np.array([[2.0, -2.0, 0, 0]]), np.full((1, 4), 5.0), 0.5)
    winding_w = 4 * WINDING_W_PER_NM2
    assert meter.battery_j == pytest.approx((10 + winding_w) / 2)
    assert meter.opposed_j == pytest.approx((10 - winding_w) / 2)
    assert meter.shaft_j == 0


@both_rovers
def test_the_follower_rounds_corners_both_ways(rig):
    route = np.array([[5.0, 5], [9, 5], [9, 9], [13, 9]])
    result = drive(ramp(5), rig, route)
    assert result.outcome == "finished"
    assert result.stray_m < 0.4
    assert turning_rad(route) == pytest.approx(math.pi)


def test_a_slope_past_the_tyres_grip_is_not_climbed():
    assert drive(ramp(35), SKID, np.array([[15.0, 15], [20, 15]])).outcome == "strayed"


def test_a_boulder_stops_only_the_route_through_it():
    landscape = ramp(0)
    landscape.boulders[4, 10] = True
    assert drive(landscape, SKID, np.array([[7, 25.5], [13, 25.5]])).outcome == "collided"
    assert drive(landscape, SKID, np.array([[7, 4.5], [13, 4.5]])).outcome == "finished"


def test_a_seed_fixes_its_trip():
    first, again, other = (seeded_trip(seed) for seed in (1000, 1000, 1001))
    assert np.array_equal(first.landscape.heights, again.landscape.heights)
    assert np.array_equal([first.start, first.goal], [again.start, again.goal])
    assert not np.array_equal(first.landscape.heights, other.landscape.heights)
