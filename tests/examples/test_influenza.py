"""The epidemic examples: right models pass, planted faults are caught, and regions are named."""

import importlib
import json
import re
import subprocess

import pytest

QUICK = ["--shrink-time", "1ms"]
# A failure takes hundreds of runs. An outbreak this strong is steady enough in a small town.
TOWN = "--pin population=5000 --pin contacts=4.9 --pin death_probability=0.03".split()

# The spec that catches each fault, and a relation of it that must.
FAULTS = [
    ("all-removals-die", "spec.mr", "less_deadly"),
    ("incubation-as-rate", "spec.mr", "shorter_incubation"),
    ("swapped-times", "spec.mr", "slower_recovery"),
    ("swapped-times", "agents.mr", "slower_recovery"),
    ("death-time-as-rate", "spec.mr", "quicker_death"),
    ("death-time-as-rate", "agents.mr", "quicker_death"),
    ("no-death-time", "spec.mr", "slower_death"),
    ("no-death-time", "agents.mr", "slower_death"),
    ("contacts-as-gap", "agents.mr", "fewer_contacts"),
    ("survivors-die", "agents.mr", "more_deadly"),
    ("whole-percent", "agents.mr", "more_deadly"),
    ("heavy-last-slope", "twins.mr", "twins_agree"),
    ("whole-contacts", "twins.mr", "twins_agree"),
    ("half-the-town", "twins.mr", "twins_agree"),
    ("incubation-skipped", "twins.mr", "twins_agree"),
]


@pytest.fixture
def influenza(example):
    return example("influenza")


def replace(file, old, new):
    text = file.read_text()
    assert text.count(old) == 1
    file.write_text(text.replace(old, new))


@pytest.mark.parametrize("seed", [1, 2])
def test_the_equations_pass_all_14_relations(ovid, influenza, seed):
    relations = ovid.run(influenza / "spec.mr", groups=50, seed=seed, status=0)
    assert [each["groups"] for each in relations.values()] == [50] * 14


def test_the_agents_pass_them_in_every_group_with_few_repeats(ovid, influenza):
    relations = ovid.run(influenza / "agents.mr", groups=10, status=0)
    statistics = [each["statistics"] for each in relations.values()]
    assert [each["passed"] for each in statistics] == [10] * 14
    assert sum(each["pairs"] for each in statistics) < 14 * 10 * 15


def test_both_models_have_the_same_relations(influenza):
    agents, equations = ((influenza / name).read_text() for name in ("agents.mr", "relations.mr"))
    assert agents.replace("mean: ", "").endswith(equations[equations.index("relation less_") :])


def test_the_equations_reach_the_size_that_theory_gives(ovid, influenza):
    spec = """
        include "influenza/spec.mr"
        relation final_size {
            let removal = death_probability / death_time + (1 - death_probability) / recovery_time
            let exposure = contacts * transmission / removal * cases / population
            expect population - cases ~= (population - initial) * exp(-exposure) within 0.001%
            expect deaths ~= death_probability * cases within 0.001%
        }
    """
    assert ovid.one(spec, "--only", "final_size", groups=100)["verdict"] == "pass"


def test_the_agents_agree_with_the_equations_without_undefined_behaviour(ovid, influenza):
    flags = "-std=c11 -Wall -Wextra -Werror -fsanitize=undefined -fno-sanitize-recover=all".split()
    replace(influenza / "twins.mr", "subject {", f"subject {{\ncflags = {json.dumps(flags)}")
    assert ovid.one(influenza / "twins.mr", *TOWN, groups=3)["statistics"]["passed"] == 3


def test_every_fault_is_listed(influenza):
    assert {each.stem for each in influenza.glob("faults/*")} == {row[0] for row in FAULTS}


@pytest.mark.parametrize(("fault", "spec", "relation"), FAULTS)
def test_a_fault_is_caught(ovid, influenza, fault, spec, relation):
    patch = influenza / f"faults/{fault}.patch"
    subprocess.run(["patch", "-s", "--fuzz=0", "-d", influenza, "-i", patch], check=True)
    options = ["--only", relation, *QUICK, *(TOWN if spec == "twins.mr" else [])]
    found = ovid.one(influenza / spec, *options, groups=10, status=1)
    assert found["counterexample"]["reason"] == "violation"


@pytest.mark.parametrize(
    ("relation", "side", "low", "high"),
    [
        ("more_deadly", "death_probability' >", 0.19, 0.2),
        ("fewer_first_cases", "initial' >", 920, 950),
        ("more_first_cases", "initial' <", 1030, 1100),
        ("shorter_incubation", "incubation_time' >", 2.95, 2.99),
    ],
)
def test_a_region_of_1918_is_named_and_can_be_left_out(ovid, influenza, relation, side, low, high):
    if relation == "more_first_cases":  # of factors up to 30, only 1 in 500 fails
        replace(influenza / "1918.mr", "uniform(1, 30)", "uniform(1, 2)")
    arguments = influenza / "1918.mr", "--only", relation
    region = ovid.one(*arguments, groups=2000, status=1)["region"]
    bound = re.fullmatch(rf"{side}=? ([\d.]+)", region["condition"])
    assert bound and low <= float(bound[1]) <= high, region

    relations = influenza / "relations.mr"
    change = rf"relation {relation} .*\n.*\n"
    relations.write_text(
        re.sub(change, rf"\g<0>assume {region['assume']}\n", relations.read_text())
    )
    assert ovid.one(*arguments, groups=300, seed=2, status=0)["discarded"] > 0


def test_relation_10_fails_near_1_and_again_where_day_200_comes_too_soon(ovid, influenza):
    region = ovid.one(influenza / "1918.mr", "--only", "longer_incubation", status=1)["region"]
    gap = re.fullmatch(r"(\w+') <=? ([\d.]+) or \1 >=? ([\d.]+)", region["condition"])
    assert gap and gap[1] == "incubation_time'", region
    assert 3 < float(gap[2]) < 3.2 and 17 < float(gap[3]) < 18


def test_relation_2_fails_at_0_2_only_because_1918_ends_on_day_200(ovid, influenza):
    ovid.one(influenza / "1918.mr", "--only", "more_deadly", "--pin", "days=2000", status=0)


def test_the_benchmark_gives_both_methods_the_same_groups(ovid, monkeypatch):
    monkeypatch.syspath_prepend(ovid.root)
    epidemic = importlib.import_module("bench.epidemic")

    def groups(method):
        with epidemic.edited(method.edits) as spec:
            drawn = json.loads(ovid("sample", spec, "--json", "--seed", 1).stdout)
        return [group for relation in drawn["relations"] for group in relation["groups"]]

    pairs = list(zip(groups(epidemic.SEQUENTIAL), groups(epidemic.USUAL)))
    assert len(pairs) == 14 * 5
    for ours, usual in pairs:
        source, follow_up = (run["inputs"] for run in ours["runs"])
        assert usual["runs"][0]["inputs"] == {**source, "repeat": 0}
        assert [usual["locals"]["changed"]] == [v for k, v in follow_up.items() if v != source[k]]


def test_the_covasim_spec_fits_its_function(ovid, example):
    folder = example("covasim")
    (folder / "covasim.py").touch()  # enough to import the function, which `check` does not call
    done = ovid("check", folder / "spec.mr")
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
