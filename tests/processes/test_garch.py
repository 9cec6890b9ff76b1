"""Asymmetric GARCH shocks with any innovations: their theory against simulation and quadrature."""

import numpy as np
import pytest
from scipy import stats

import sandbox as sb
from sandbox.montecarlo.descriptions import comparable, describe, restore


class TwoPoint(sb.Shocks):
    """-2 with probability 1/5, and otherwise 1/2. It is known only by its draws."""

    kurtosis = 3.25

    def draw(self, draws, stream, before, n):
        return np.where(draws.normals(stream, before + n) < stats.norm.ppf(0.2), -2, 0.5)


LAWS = [
    sb.GARCH(0.03, 0.7, 0.15),
    sb.GARCH(0.15, 0.6, -0.1, sb.StudentT(14)),
    sb.GARCH(0.02, 0.6, 0.12, sb.Skewed(-0.6)),
    sb.GARCH(0.1, 0.5, 0.3, sb.Uniform()),
    sb.GARCH(0, 0.6, 0.2, TwoPoint()),
]


@pytest.mark.parametrize("law", LAWS, ids=repr)
def test_moments_across_paths_match_the_theory(law):
    squares = sb.WhiteNoise(shocks=law).simulate(3, paths=200_000, seed=1) ** 2
    products = np.c_[squares[:, 0], squares[:, :1] * squares]
    expected = np.r_[1, 1 + (law.kurtosis - 1) * law.squares_acf(2)]
    errors = products.std(axis=0) / np.sqrt(len(products))
    assert (abs(products.mean(axis=0) - expected) < 4 * errors).all()


def test_a_path_is_the_recursion_on_its_innovations():
    law = sb.GARCH(0.05, 0.85, 0.1, sb.StudentT(6))
    y = sb.WhiteNoise(shocks=law).simulate(400, seed=3)
    z = sb.WhiteNoise(shocks=sb.StudentT(6)).simulate(400, seed=3)
    h = (y / z) ** 2
    assert h[1:] == pytest.approx((0.05 + (0.05 + 0.1 * (y < 0)) * y**2 + 0.85 * h)[:-1])
    assert law.news_impact([-2, 0, 2]) == pytest.approx([1.5, 0.9, 1.1])
    assert law.persistence**law.half_life == pytest.approx(0.5)


def test_persistence_counts_the_variance_that_lies_below_zero():
    shape = 0.5
    reference = stats.lognorm(shape)
    mean, variance, skewness = reference.stats("mvs")
    below = reference.expect(lambda x: (x - mean) ** 2 / variance, ub=mean)
    for sign, share in (1, below), (-1, 1 - below):
        law = sb.GARCH(0.05, 0.7, 0.2, sb.Skewed(sign * float(skewness)))
        assert law.persistence == pytest.approx(0.75 + 0.2 * share, abs=1e-9)


def test_without_clustering_it_is_its_innovations():
    law = sb.GARCH(0, 0.8, innovations=sb.StudentT(10))
    assert law.kurtosis == pytest.approx(4) and not law.gaussian and not law.clustered
    assert not law.squares_acf(3)[1:].any()
    assert sb.GARCH(0, 0.8, 0.1).clustered
    assert sb.GARCH(innovations=sb.StudentT(4)).kurtosis == np.inf


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"gamma": 0.1}, r"alpha \+ beta \+ 0.5 gamma must be below 1"),
        ({"gamma": -0.2}, "variance negative"),
        ({"innovations": "t"}, "such as StudentT"),
        ({"innovations": sb.ARCH()}, "independent shocks"),
        ({"innovations": sb.ChangingVariance()}, "one variance"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(sb.InputError, match=words):
        sb.GARCH(**options)


def test_stored_descriptions_and_seeds_mean_what_they_did():
    stored = {"type": "GARCH", "alpha": 0.1, "beta": 0.8}
    assert restore(stored) == sb.GARCH(0.1, 0.8)
    assert comparable(stored) == comparable(describe(sb.GARCH(0.1, 0.8)))
    assert restore(describe(LAWS[1])) == LAWS[1]
    path = [-2.3868560535395718, 0.5327389218061086, -0.19455608744271247]
    assert sb.WhiteNoise(shocks=sb.GARCH()).simulate(3, seed=1) == pytest.approx(path, rel=1e-13)


def test_the_equation_names_the_asymmetry_and_the_innovations():
    assert "GJR[0.15, 0.6, -0.1]-t[14]" in sb.WhiteNoise(shocks=LAWS[1]).equation.text
    assert "GARCH[0.15, 0.8](" in sb.WhiteNoise(shocks=sb.GARCH()).equation.text
