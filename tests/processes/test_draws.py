import numpy as np
import pytest
from scipy import stats

import sandbox as sb
from sandbox.processes import Draws, blocks
from sandbox.processes.loops.normals import next_word


def test_the_bit_generator_is_numpys_sfc64():
    reference = np.random.SFC64(7)
    state = tuple(reference.state["state"]["state"])
    for expected in reference.random_raw(50):
        word, state = next_word(tuple(map(np.uint64, state)))
        assert word == expected


def test_normals_follow_the_normal_law_into_the_far_tails():
    z = Draws(1, 0, 8000).normals(0, 2000).ravel()
    tail = np.array([3.3, 3.5, 3.654, 3.8, 4.0, 4.3, 4.6, np.inf])
    edges = np.concatenate([-tail[::-1], np.linspace(-3.1, 3.1, 400), tail])
    expected = z.size * np.diff(stats.norm.cdf(edges))
    assert stats.chisquare(np.histogram(z, edges)[0], expected).pvalue > 0.001


def test_neighbouring_dates_replications_seeds_streams_and_branches_are_uncorrelated():
    draws = Draws(1, 0, 100_000)
    z = draws.normals(0, 4)
    others = [np.roll(z, 1, 0), Draws(2, 0, 100_000).normals(0, 4), draws.normals(1, 4)]
    columns = np.hstack([z, *others, draws.branch(0).normals(0, 4)])
    for values in columns, columns**2:
        correlations = np.corrcoef(values.T) - np.eye(20)
        assert abs(correlations).max() < 4.2 / np.sqrt(len(z))


def test_a_replication_does_not_depend_on_its_block():
    whole = Draws(5, 0, 300).normals(0, 1000)
    assert np.array_equal(np.vstack([d.normals(0, 1000) for d in blocks(5, 300, 1000)]), whole)
    assert np.array_equal(Draws(5, 123, 1).normals(0, 10)[0], whole[123, :10])


@pytest.mark.parametrize("shocks", [sb.Gaussian(), sb.StudentT(5), sb.GARCH(), sb.Skewed(2)])
def test_longer_samples_and_more_paths_extend_shorter_ones(shocks):
    process = sb.ARIMA(phi=[0.5, 0.2], theta=0.3, d=1, shocks=shocks) + sb.AR(phi=0.4)
    long = process.simulate(200, paths=9, seed=3)
    assert np.array_equal(process.simulate(50, paths=4, seed=3), long[:4, :50])
    assert np.array_equal(process.simulate(1, seed=3), long[0, :1])


def test_processes_share_their_shocks():
    shocks = sb.WhiteNoise().simulate(100, seed=2)
    y = sb.AR(phi=0.8).simulate(100, seed=2)
    assert np.allclose(y[1:] - 0.8 * y[:-1], shocks[1:])
    assert np.allclose(sb.RandomWalk(drift=1).simulate(100, seed=2), np.cumsum(shocks + 1))


def test_without_a_seed_samples_differ():
    assert not np.array_equal(sb.WhiteNoise().simulate(5), sb.WhiteNoise().simulate(5))
