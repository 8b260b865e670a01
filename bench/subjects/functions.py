"""The Python functions that every contestant calls."""

import math


def sine(x: float) -> float:
    return math.sin(x)


def sort(xs: list[int]) -> list[int]:
    return sorted(xs)
