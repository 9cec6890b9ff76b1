"""Where each coefficient lies in a point: mean, φs, ω, αs, γs, βs, and for Student's t, 1 / ν."""

from typing import NamedTuple

from sandbox.core.compiling import compiled

MOST_AR, MOST_ALPHAS, MOST_BETAS = 6, 6, 3
MOST = 3 + MOST_AR + 2 * MOST_ALPHAS + MOST_BETAS


class Shape(NamedTuple):
    """How many there are of each."""

    ar: int
    alphas: int
    gammas: int
    betas: int
    tails: int


@compiled
def places(shape: Shape) -> tuple[int, int, int, int, int]:
    """Of ω, of the first α, γ and β, and of whatever follows the last β."""
    alpha = shape.ar + 2
    gamma = alpha + shape.alphas
    beta = gamma + shape.gammas
    return alpha - 1, alpha, gamma, beta, beta + shape.betas
