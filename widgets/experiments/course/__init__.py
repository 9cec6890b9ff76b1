"""The experiments and exercises of the lessons, one module a lesson."""
