"""A measured figure, and how it is shown."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field

LINE = "{:<20} {:<27} {:>7} {:<15} {:>7} {:>8}  {}"
HEADING = LINE.format("job", "who", "figure", "", "ratio", "target", "").rstrip()


@dataclass
class Target:
    at_least: float | None = None
    at_most: float | None = None

    def is_met(self, figure: float) -> bool:
        enough = self.at_least is None or figure >= self.at_least
        return enough and (self.at_most is None or figure <= self.at_most)

    def __str__(self) -> str:
        return f">= {self.at_least:.3g}" if self.at_most is None else f"<= {self.at_most:.3g}"


def short(figure: float) -> str:
    rounded = float(f"{figure:.3g}")
    for size, suffix in (1e6, "M"), (1e3, "k"):
        if rounded >= size:
            return f"{rounded / size:g}{suffix}"
    return f"{rounded:g}"


@dataclass
class Row:
    """`ratio` is the job's first figure over this one. A target binds it, or else the figure."""

    job: str
    who: str
    figure: float
    unit: str
    ratio: float | None = None
    target: Target | None = None
    details: dict[str, int] = field(default_factory=dict)

    @property
    def met(self) -> bool | None:
        if not self.target:
            return None
        return self.target.is_met(self.figure if self.ratio is None else self.ratio)

    def document(self) -> dict[str, object]:
        return {**asdict(self), "met": self.met}

    def __str__(self) -> str:
        verdict = {None: "", True: "met", False: "MISSED"}[self.met]
        details = ", ".join(f"{name} {value}" for name, value in self.details.items())
        return LINE.format(
            self.job,
            self.who,
            short(self.figure),
            self.unit,
            "" if self.ratio is None else short(self.ratio),
            str(self.target or ""),
            f"{verdict:<7}{details}",
        ).rstrip()
