"""The elevator example: its physics, its relations, its baseline and its faults."""

import ctypes
import random
import shutil
from collections import namedtuple

import pytest

Service = namedtuple("Service", "stranded waiting distance movements waits")
DOOR, TRANSFER = 2, 1.2


def flight(floors):
    """At 1 m/s: 3.5 s a floor, and 1 s lost to starting and braking."""
    return 3.5 * floors + 1


@pytest.fixture
def serve(sanitized):
    library = sanitized("elevator")

    def call(positions, calls, speed=1):
        times, origins, destinations = zip(*calls)
        n, waiting = len(calls), ctypes.c_double()
        distance, movements, waits = ctypes.c_int(), ctypes.c_int(), (ctypes.c_double * n)()
        stranded = library.serve(
            (ctypes.c_int * len(positions))(*positions),
            len(positions),
            ctypes.c_double(speed),
            (ctypes.c_double * n)(*times),
            (ctypes.c_int * n)(*origins),
            (ctypes.c_int * n)(*destinations),
            n,
            *map(ctypes.byref, (waiting, distance, movements)),
            waits,
        )
        return Service(stranded, waiting.value, distance.value, movements.value, list(waits))

    return call


def test_the_nearest_car_fetches_a_lone_passenger(serve):
    wait = flight(2) + DOOR
    assert serve([0, 9], [(5, 7, 1)]) == (0, wait, 2 + 6, 2, [wait])


def test_a_short_flight_never_reaches_a_high_rated_speed(serve):
    assert serve([0], [(0, 1, 2)], speed=4).waiting == pytest.approx(2 * 3.5**0.5 + DOOR)


def test_a_car_stops_for_a_caller_going_its_way_and_passes_the_other(serve):
    service = serve([0], [(0, 0, 9), (1, 4, 6), (1, 2, 0)])
    stop = DOOR + TRANSFER + DOOR
    assert service.waits[1] == pytest.approx(stop + flight(4) + DOOR - 1)
    assert service.waits[2] == pytest.approx(4 * stop + sum(map(flight, (4, 2, 3, 7))) + DOOR - 1)
    assert (service.distance, service.movements) == (18, 5)


def test_the_ninth_passenger_waits_for_the_car_to_come_back(serve):
    service = serve([0], [(0, 0, 1)] * 9)
    stop = DOOR + 8 * TRANSFER + DOOR
    assert service.waits == pytest.approx([DOOR] * 8 + [2 * stop + 2 * flight(1) + DOOR])


def test_idle_cars_return_to_the_lobby_in_the_morning_rush(serve):
    waits = serve([9, 9, 9], [(200 * i, 0, 9) for i in range(40)]).waits
    assert waits[:10] == [flight(9) + DOOR] * 10
    assert waits[-10:] == [DOOR] * 10


def test_everyone_arrives_in_any_crowd(serve):
    draw = random.Random(1)
    for _ in range(300):
        floors = draw.choice([range(10), [0, 9], [0, 0, 0, 0, 5], [3, 4, 5]])
        seconds = draw.choice([1, 60, 2000])
        trips = [draw.choices(floors, k=2) for _ in range(100)]
        calls = sorted((draw.randrange(seconds), a, b) for a, b in trips if a != b)
        positions = draw.choices(range(10), k=draw.randint(1, 6))
        service = serve(positions, calls, draw.choice([1, 2.5, 4]))
        assert service.stranded == 0
        assert min(service.waits) >= 0
        assert service.waiting == pytest.approx(sum(service.waits) / len(calls))


@pytest.mark.parametrize(
    ("positions", "calls"),
    [
        ([10], [(0, 0, 1)]),
        ([0] * 7, [(0, 0, 1)]),
        ([0], [(0, 3, 3)]),
        ([0], [(0, -1, 3)]),
        ([0], [(5, 0, 1), (4, 0, 1)]),
    ],
)
def test_an_impossible_scenario_is_refused(serve, positions, calls):
    assert serve(positions, calls).stranded == -1


def test_the_dispatcher_passes(ovid, example):
    assert len(ovid.run(example("elevator") / "spec.mr", groups=2500, status=0)) == 11


CATCHERS = {
    "long-wait-sign": [
        "extra_call_waiting",
        "extra_call_distance",
        "extra_call_movements",
        "more_cars_waiting",
        "faster_distance",
        "faster_movements",
    ],
    "idle-clock": ["everyone_arrives", "more_cars_movements", "faster_waiting"],
    "last-car": ["more_cars_distance"],
    "home-floor": ["other_start_waiting"],
}


@pytest.mark.parametrize(("fault", "names"), CATCHERS.items())
def test_each_relation_catches_a_fault(ovid, example, plant, fault, names):
    folder = plant(example("elevator"), fault)
    only = [f"--only={name}" for name in names]
    relations = ovid.run(folder / "spec.mr", "--shrink-time=1ms", *only, groups=900, status=1)
    assert {name: each["counterexample"]["reason"] for name, each in relations.items()} == {
        name: "violation" for name in names
    }


@pytest.fixture
def released(example):
    folder = example("elevator")
    shutil.copy(folder / "dispatcher.c", folder / "released.c")
    return folder


def regression(ovid, folder):
    options = "--pin", 'reference="released.c"', "--shrink-time=1ms"
    return ovid.one(folder / "regression.mr", *options, groups=10)


def test_the_baseline_lets_a_retuning_pass(ovid, released):
    source = (released / "dispatcher.c").read_text()
    retuned = source.replace("HANDOVER_COST 2.0", "HANDOVER_COST 3.0")
    assert retuned != source
    (released / "dispatcher.c").write_text(retuned)
    assert regression(ovid, released)["verdict"] == "pass"


def test_the_baseline_catches_a_fault_that_shows_only_in_a_rush(ovid, released, plant):
    counterexample = regression(ovid, plant(released, "never-rush"))["counterexample"]
    new, old = (run["out"]["waiting"] for run in counterexample["runs"])
    assert counterexample["reason"] == "violation"
    assert new > old
