import numpy as np
import pytest
import run
from analysis import errors
from calibration import calibrate
from driving import drive
from follower import turning_rad
from landscape import Trip, ramp
from routes import plan
from rover import Rig

RIG = Rig(steered=False)


@pytest.fixture(scope="module")
def profile():
    return calibrate(RIG, range(1000, 1010)).robot


def test_the_profile_predicts_a_ramp_that_it_was_not_fitted_on(profile):
    landscape = ramp(6)
    route = plan(Trip(landscape, landscape.centre(15, 4), landscape.centre(15, 25)), profile, smooth=True)
    # The fit takes in the steering that hills need, and an even ramp does not.
    assert 1 < route.predicted_j / drive(landscape, RIG, route.points).meter.battery_j < 1.25


def test_the_profile_predicts_a_bend_that_it_was_not_fitted_on(profile):
    landscape = ramp(0)
    landscape.boulders[:18, 14:16] = True
    trip = Trip(landscape, landscape.centre(8, 6), landscape.centre(8, 24))
    route = plan(trip, profile, smooth=True)
    assert turning_rad(route.points) > 1.5
    assert route.predicted_j == pytest.approx(drive(landscape, RIG, route.points).meter.battery_j, rel=0.25)


def test_a_route_passes_a_boulder_where_mujoco_has_it(profile):
    landscape = ramp(0)
    landscape.boulders[6:9, 12] = True
    trip = Trip(landscape, landscape.centre(7, 6), landscape.centre(7, 18))
    route = plan(trip, profile, smooth=True)
    assert route.points[[0, -1]] == pytest.approx(np.array([trip.start, trip.goal]))
    assert drive(landscape, RIG, route.points).outcome == "finished"
    assert drive(landscape, RIG, route.points[[0, -1]]).outcome == "collided"


def test_too_steep_a_ramp_has_no_route(profile):
    landscape = ramp(35)
    assert (
        plan(Trip(landscape, landscape.centre(15, 4), landscape.centre(15, 25)), profile, smooth=False)
        is None
    )


def test_errors_are_shares_of_the_simulated_energy():
    found = errors(np.array([50.0, 180, 130]), np.array([100.0, 200, 100]))
    assert (found.median_absolute, found.bias, found.total) == pytest.approx((0.3, -0.1, -0.1))


def test_the_command_reports_on_both_rovers_and_draws_them(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("experiment.STEP_CHECK_TRIPS", 1)
    monkeypatch.setattr("landscape.TRIP_M", (7.0, 10.0))
    run.main(["--trips", "3", "--first-seed", "1004", "--fitted", "4", "--plot", str(tmp_path / "out.png")])
    assert capsys.readouterr().out.count("Hillwise, smoothed: 3 finished") == 2
    assert [file.name for file in tmp_path.iterdir()] == ["out.png"]
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "arguments", [["--trips", "0"], ["--first-seed", "-1"], ["--first-seed", "1039"], ["--plot", "out.pdf"]]
)
def test_bad_arguments_are_refused(arguments, capsys):
    with pytest.raises(SystemExit):
        run.main(arguments)
    assert "must" in capsys.readouterr().err
