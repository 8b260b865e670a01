"""The shrinking challenges in Hypothesis, with the generators of bench/shrinking/*.mr."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from hypothesis import HealthCheck, Phase, assume, given, seed, settings
from hypothesis import strategies as st

INTS = st.integers(-(2**63), 2**63 - 1)
POSITIVE = st.integers(1, 2**31 - 1)
TERMS: Any = st.deferred(
    lambda: INTS | st.tuples(st.just("+"), TERMS, TERMS) | st.tuples(st.just("/"), TERMS, TERMS)
)


def lists(element: Any, least: int = 0) -> Any:
    return st.lists(element, min_size=least, max_size=least + 20)


def wrapped_sum(xs: list[int]) -> int:
    return (sum(xs) + 32768) % 65536 - 32768


def bound5(parts: list[list[int]]) -> bool:
    assume(all(wrapped_sum(xs) < 256 for xs in parts))
    return wrapped_sum([sum(xs) for xs in parts]) < 5 * 256


def divides_by_literal_zero(term: Any) -> bool:
    return not isinstance(term, int) and (
        (term[0] == "/" and term[2] == 0) or any(map(divides_by_literal_zero, term[1:]))
    )


def value(term: Any) -> float:
    if isinstance(term, int):
        return float(term)
    left, right = value(term[1]), value(term[2])
    return left + right if term[0] == "+" else left // right


def calculator(term: Any) -> bool:
    assume(not divides_by_literal_zero(term))
    try:
        value(term)
    except ZeroDivisionError:
        return False
    return True


def coupling(xs: list[int]) -> bool:
    assume(all(x < len(xs) for x in xs))
    return all(xs[j] != i for i, j in enumerate(xs) if i != j)


def difference(least: int, most: int) -> tuple[Any, Callable[..., bool]]:
    return st.tuples(POSITIVE, POSITIVE), lambda a, b: a < 10 or not least <= abs(a - b) <= most


# A strategy for the tuple of inputs, and what is claimed of them.
CHALLENGES: dict[str, tuple[Any, Callable[..., bool]]] = {
    "reverse": (st.tuples(lists(INTS)), lambda xs: xs[::-1] == xs),
    "bound5": (
        st.tuples(st.tuples(*[st.lists(st.integers(-32768, 32767), max_size=10)] * 5)),
        bound5,
    ),
    "large_union_list": (st.tuples(lists(lists(INTS))), lambda xss: len(set().union(*xss)) < 5),
    "calculator": (st.tuples(TERMS), calculator),
    "length_list": (
        st.tuples(
            st.integers(1, 100).flatmap(
                lambda n: st.lists(st.integers(0, 1000), min_size=n, max_size=n)
            )
        ),
        lambda xs: max(xs) < 900,
    ),
    "coupling": (st.tuples(lists(st.integers(0, 10))), coupling),
    "deletion": (
        lists(INTS, 1).flatmap(lambda xs: st.tuples(st.just(xs), st.sampled_from(xs))),
        lambda xs, x: xs.count(x) == 1,
    ),
    "distinct": (st.tuples(lists(INTS)), lambda xs: len(set(xs)) < 3),
    "nested_lists": (st.tuples(lists(lists(st.just(0)))), lambda xss: sum(map(len, xss)) <= 10),
    "difference_zero": difference(0, 0),
    "difference_small": difference(1, 4),
    "difference_one": difference(1, 1),
}


def shrink(name: str, number: int, groups: int) -> tuple[Any, int] | None:
    """The shrunk inputs and the attempts that they took, if a failure is found."""
    strategy, holds = CHALLENGES[name]
    smallest, attempts = None, 0

    @seed(number)
    @settings(
        max_examples=groups,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def test(inputs: Any) -> None:
        nonlocal smallest, attempts
        attempts += smallest is not None
        if not holds(*inputs):
            smallest = inputs
            raise AssertionError

    with suppress(AssertionError):
        test()  # type: ignore[call-arg, unused-ignore]
    # One call confirms the failure and the last one reports it; Ovid counts neither.
    return None if smallest is None else (smallest, attempts - 2)
