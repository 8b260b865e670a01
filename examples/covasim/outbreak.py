"""One run of Covasim. Each factor scales a part of its default parameters."""

import covasim

RECOVERIES = "asym2rec", "mild2rec", "sev2rec", "crit2rec"
RESULTS = "n_infectious", "cum_recoveries", "cum_deaths"


def outbreak(
    population: int,
    initial: int,
    days: int,
    contacts: float,
    transmission: float,
    incubation_time: float,
    recovery_time: float,
    death_probability: float,
    seed: int,
) -> dict[str, object]:
    defaults = covasim.make_pars(pop_type="hybrid")
    durations = defaults["dur"]
    for stage, factor in {
        "exp2inf": incubation_time,
        **dict.fromkeys(RECOVERIES, recovery_time),
    }.items():
        durations[stage]["par1"] *= factor  # the mean
        durations[stage]["par2"] *= factor  # the standard deviation
    sim = covasim.Sim(
        pop_type="hybrid",
        pop_size=population,
        pop_infected=initial,
        n_days=days,
        # A household's size is no habit of its members, so it stays.
        contacts={
            layer: count * (1 if layer == "h" else contacts)
            for layer, count in defaults["contacts"].items()
        },
        beta=defaults["beta"] * transmission,
        dur=durations,
        rel_death_prob=death_probability,
        use_waning=False,  # the relations are about a single wave
        rand_seed=seed,
        verbose=0,
    )
    sim.run()
    return {name: sim.results[name].values for name in RESULTS}
