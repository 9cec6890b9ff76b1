"""The compiled loops. Each takes a batch of paths; a single series is a batch of one.

Indices are cast to unsigned in hot loops, which spares numba's test for negative ones.
"""
