import numpy as np

import sandbox as sb


def simulated(process, test, n, replications=4000):
    """The statistics, p-values and other values of one test on one process."""
    study = sb.Study({"y": process}, {"test": test}, n, replications=replications, seed=7)
    return study.run(workers=1, progress=False).outcome("y", "test", n).values


def rejections(process, test, n, replications=4000, alpha=0.05):
    return simulated(process, test, n, replications)["pvalue"] <= alpha


def about(happened, claimed):
    """Whether a share fits a claim in whole per cent: rounding, and three standard errors."""
    error = np.sqrt(claimed * (1 - claimed) / len(happened))
    return abs(happened.mean() - claimed) <= 0.005 + 3 * error
