"""The compiled likelihood and its maximisation.

A point `x` holds the polynomials φ, θ, Φ and Θ in that order: each AR one as the inverse hyperbolic
tangents of its partial autocorrelations, so that every point is stationary, and each MA one as it
is. Series come centred and scaled, and everything here is in those units.
"""
