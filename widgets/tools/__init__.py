"""The three tools, and the controls that they share."""
