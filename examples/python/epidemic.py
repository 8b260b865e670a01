"""A deterministic SIR epidemic."""


def simulate(population: float, infected: float, contacts: float, days: int) -> dict[str, float]:
    cases = peak = infected
    for _ in range(days):
        caught = contacts * 0.05 * infected * (1 - cases / population)
        cases += caught
        infected += caught - infected / 7
        peak = max(peak, infected)
    return {"cases": cases, "peak": peak}


def simulate_faulty(
    population: float, infected: float, contacts: float, days: int
) -> dict[str, float]:
    """Rounds the starting cases to whole people, so small towns do not scale."""
    return simulate(population, round(infected), contacts, days)
