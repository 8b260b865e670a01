"""Ovid finds bugs in released software. Each test first asks the tool whether it has the bug."""

import json
import subprocess

import pytest


def answer(*command, stdin=""):
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=True)
    return json.loads(done.stdout)


@pytest.fixture(params=[1, 2])
def found(ovid, example, request):
    """The inputs of the shrunk failure's two runs, under default settings."""

    def inputs(name):
        done = ovid("run", example("real-bugs") / name, "--json", "--seed", request.param)
        assert done.returncode == 1, done.stderr
        (relation,) = json.loads(done.stdout)["relations"]
        assert relation["counterexample"]["reason"] == "violation"
        return [run["inputs"] for run in relation["counterexample"]["runs"]]

    return inputs


def row_count(tables, source):
    query = f"{' '.join(tables)} SELECT count(*) FROM {source};"
    return answer("sqlite3", "-batch", "-init", "/dev/null", ":memory:", stdin=query)


def test_sqlite_loses_a_row_of_a_right_join(found):
    tables = [f"CREATE TABLE {name}(x);" for name in "abc"] + ["INSERT INTO c VALUES (1);"]
    if row_count(tables, "a JOIN b ON 0 RIGHT JOIN c ON 1") == 1:
        pytest.skip("this SQLite has the fix: RIGHT JOIN keeps the row")
    right, left = found("sqlite.mr")
    assert " ".join(right["tables"]).count("INSERT") == 1
    assert row_count(right["tables"], right["source"]) == 0
    assert row_count(left["tables"], left["source"]) == 1


def index(haystack, needle):
    return answer("jq", f"index({json.dumps(needle)})", stdin=json.dumps(haystack))


def test_jq_counts_bytes_in_index(found):
    if index("éb", "b") == 1:
        pytest.skip("this jq has the fix: index counts characters")
    _, accented = found("jq.mr")
    assert len(accented["haystack"]) == 2
    assert index(accented["haystack"], accented["needle"]) == 2


def antimode(xs):
    return answer("datamash", "antimode", "1", stdin="".join(f"{x}\n" for x in xs))


def test_datamash_misses_the_rarest_value(found):
    if antimode([0, 0, 1]) == 1:
        pytest.skip("this datamash has the fix: antimode is the rarest value")
    lists = [inputs["xs"] for inputs in found("datamash.mr")]
    assert len(lists[0]) == 3
    assert any(antimode(xs) != min(xs, key=xs.count) for xs in lists)


def sign_matters(differences):
    program = f"""
from scipy.stats import wilcoxon
print([float(wilcoxon([sign * d for d in {differences}]).pvalue) for sign in (1, -1)])
"""
    plain, negated = answer("/usr/bin/python3", "-c", program)
    return plain != pytest.approx(negated)


def test_scipy_favours_one_sign_in_a_two_sided_test(found):
    if not sign_matters([1, -1, 2]):
        pytest.skip("this SciPy has the fix: wilcoxon ignores the sign")
    differences = found("scipy.mr")[0]["differences"]
    assert len(differences) <= 4
    assert sign_matters(differences)
