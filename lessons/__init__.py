"""The pages, one notebook each."""
