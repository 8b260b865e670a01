"""The vehicle example: its physics, its relations, its baseline and its faults."""

import ctypes
import math
import random
from collections import namedtuple

import pytest

Trip = namedtuple("Trip", "result time offset passed")
STRAIGHT = [(x, 0) for x in range(0, 201, 10)]


def doubles(numbers):
    return (ctypes.c_double * len(numbers))(*numbers)


@pytest.fixture
def drive(sanitized):
    library = sanitized("vehicle")

    def call(waypoints, speed=10, cars=()):
        xs, ys = zip(*waypoints)
        time, offset, passed = doubles([0]), doubles([0]), doubles([0] * len(xs))
        traffic = doubles([number for car in cars for number in car])
        route = doubles(xs), doubles(ys), len(xs), ctypes.c_double(speed)
        result = library.drive(*route, traffic, len(cars), time, offset, passed)
        return Trip(result, time[0], offset[0], list(passed))

    return call


def test_a_straight_trip_takes_the_time_of_its_three_phases(drive):
    trip = drive(STRAIGHT)
    assert trip.time == pytest.approx(200 / 10 + 10 / (2 * 1.5) + 10 / (2 * 2), abs=0.2)
    assert (trip.result, trip.offset) == (0, 0)


def test_a_corner_costs_time_and_offset_alike_to_either_side(drive):
    left, right = (drive([(0, 0), (100, 0), (100, y)]) for y in (100, -100))
    assert left == right
    assert left.time > drive(STRAIGHT).time + 2
    assert 1 < left.offset < 6


@pytest.mark.parametrize("side", [1, -1])
def test_the_vehicle_crosses_after_a_car_that_it_would_have_met(drive, side):
    meeting = drive(STRAIGHT).passed[10]
    passed = drive(STRAIGHT, cars=[(100, -8 * side * meeting, 0, 8 * side)]).passed[10]
    assert 6 < 8 * (passed - meeting) < 40


@pytest.mark.parametrize("car", [(100, -400, 0, 8), (100, 10, 0, 8), (100, 20, 0, 0)])
def test_a_car_that_is_late_or_gone_or_parked_changes_nothing(drive, car):
    assert drive(STRAIGHT, cars=[car]) == drive(STRAIGHT)


def test_the_vehicle_arrives_on_a_route_that_crosses_itself(drive):
    draw = random.Random(1)
    for _ in range(50):
        waypoints, heading = [(0, 0)], 0
        for _ in range(12):
            (x, y), length = waypoints[-1], draw.uniform(20, 60)
            waypoints.append((x + length * math.cos(heading), y + length * math.sin(heading)))
            heading += draw.uniform(1, math.pi / 2)
        trip = drive(waypoints, draw.uniform(5, 16))
        assert trip.result == 0
        assert trip.passed == sorted(set(trip.passed))


@pytest.mark.parametrize("waypoints", [[(0, 0)], [(0, 0)] * 2, [(x, 0) for x in range(129)]])
def test_an_impossible_route_is_refused(drive, waypoints):
    assert drive(waypoints).result == -1


@pytest.mark.parametrize(("spec", "count"), [("spec.mr", 9), ("thresholds.mr", 2)])
def test_the_vehicle_passes(ovid, example, spec, count):
    assert len(ovid.run(example("vehicle") / spec, groups=2500, status=0)) == count


@pytest.mark.parametrize(
    ("fault", "spec", "names"),
    [
        ("late-braking", "spec.mr", ["arrives", "faster_time", "fewer_waypoints_time"]),
        ("shrinking-look", "spec.mr", ["faster_offset"]),
        ("one-side", "spec.mr", ["obstacle_time"]),
        ("no-least-look", "spec.mr", ["obstacle_offset"]),
        ("right-turns", "spec.mr", ["reversed_time", "reversed_offset"]),
        ("aim-at-waypoint", "spec.mr", ["fewer_waypoints_offset"]),
        ("kilometres", "thresholds.mr", ["time_threshold"]),
        ("half-steering", "thresholds.mr", ["offset_threshold"]),
    ],
)
def test_each_relation_catches_a_fault(ovid, example, plant, fault, spec, names):
    folder = plant(example("vehicle"), fault)
    only = [f"--only={name}" for name in names]
    relations = ovid.run(folder / spec, "--shrink-time=1ms", *only, groups=3000, status=1)
    assert [each["counterexample"]["reason"] for each in relations.values()] == (
        ["violation"] * len(names)
    )
