import json

import pytest


class Language:
    """Evaluates expressions with `ovid sample`, which needs no subject."""

    def __init__(self, ovid):
        self.ovid = ovid

    def sample(self, spec, groups, seed=1):
        path = self.ovid.folder / "spec.mr"
        path.write_text(spec)
        return self.ovid("sample", path.name, "--json", "--groups", groups, "--seed", seed)

    def draws(self, expression, count=4000, prelude="", seed=1):
        """The expression's value in each of `count` groups."""
        done = self.sample(f"{prelude}\ninput drawn_ = to_json({expression})\n", count, seed)
        assert done.returncode == 0, done.stderr
        (inputs,) = json.loads(done.stdout)["relations"]
        assert len(inputs["groups"]) == count
        return [json.loads(group["runs"][0]["inputs"]["drawn_"]) for group in inputs["groups"]]

    def value(self, expression, prelude=""):
        return self.draws(expression, 1, prelude)[0]

    def error(self, expression, prelude=""):
        done = self.sample(f"{prelude}\ninput drawn_ = {expression}\n", 1)
        assert done.returncode == 2, f"{expression} gave {done.stdout[:500]}"
        return done.stderr


@pytest.fixture
def lang(ovid):
    return Language(ovid)
