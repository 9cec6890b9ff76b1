"""The experiments of the tools and of each lesson."""
