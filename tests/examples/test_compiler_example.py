import pytest


def test_the_system_compiler_passes(ovid, example):
    assert len(ovid.run(example("compiler") / "spec.mr", groups=12, status=0)) == 2


def test_generated_programs_have_no_undefined_behaviour(ovid, example):
    folder = example("compiler")
    ovid.write(
        "compiler/strict-cc",
        """
        #!/bin/sh
        exec cc -std=c11 -pedantic-errors -Werror=uninitialized \\
            -fsanitize=undefined -fsanitize-undefined-trap-on-error "$@"
        """,
    )
    spec = ovid.write(folder / "strict.mr", 'let compiler = "./strict-cc"\ninclude "relations.mr"')
    assert ovid.run(spec, groups=12, seed=2, status=0)


@pytest.mark.parametrize("relation", ["optimising_changes_nothing", "dead_code_changes_nothing"])
def test_the_faulty_compiler_is_caught_at_a_guarded_store(ovid, example, relation):
    spec = example("compiler") / "faulty.mr"
    failure = ovid.one(spec, "--only", relation, "--shrink-time", 1, status=1)["counterexample"]
    body = failure["runs"][1]["inputs"]["body"]
    assert failure["reason"] == "violation"
    assert any(a.startswith("if") and b.startswith("table") for a, b in zip(body, body[1:]))
