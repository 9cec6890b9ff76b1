"""The pages: a notebook each, and beside a lesson's notebook its experiments."""
