import json


def test_the_learner_is_unmoved(ovid, example):
    relations = ovid.run(example("learner") / "spec.mr", "--jobs", 1, groups=25, status=0)
    assert [relation["groups"] for relation in relations.values()] == [25] * 4


def test_the_faulty_learner_is_moved_by_a_shift(ovid, example):
    spec = example("learner") / "faulty.mr"
    relation = ovid.one(spec, "--jobs", 1, "--only", "origin_of_a_feature", status=1)
    counterexample = relation["counterexample"]
    assert counterexample["reason"] == "violation"
    source, follow_up = (run["inputs"]["train"] for run in counterexample["runs"])
    moved = [name for name in source if source[name] != follow_up[name]]
    assert moved == [counterexample["locals"]["feature"]]


def test_the_classifier_is_given_images_of_its_size(ovid, example):
    """The network itself is too large a download for the tests."""
    folder = example("classifier")
    (folder / "photos").mkdir(exist_ok=True)
    photo = "/usr/lib/python3/dist-packages/sklearn/datasets/images/flower.jpg"
    (folder / "photos/flower.jpg").symlink_to(photo)
    done = ovid("sample", folder / "spec.mr", "--json", "--groups", 1, "--seed", 1)
    relations = json.loads(done.stdout)["relations"]
    assert len(relations) == 4
    for relation in relations:
        source, follow_up = (run["inputs"]["image"] for run in relation["groups"][0]["runs"])
        assert source["shape"] == follow_up["shape"] == [224, 224, 3]
        assert source["base64"] != follow_up["base64"]
