"""The compiled likelihood and its maximisation.

A `shape` is (p, q, P, Q, s, terms), where `terms` counts the constant and the trend. A point `x`
holds the four polynomials in that order: each AR one as the inverse hyperbolic tangents of its
partial autocorrelations, so that every point is stationary, and each MA one as it is.
"""
