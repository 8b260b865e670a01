from scipy.stats import wilcoxon


def p_value(differences: list[float]) -> float:
    return float(wilcoxon(differences, alternative="two-sided").pvalue)
