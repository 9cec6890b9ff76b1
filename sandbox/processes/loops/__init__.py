"""Compiled loops: random numbers, and the recursions of simulation and theory."""
