"""The pages: live experiments, the widget that shows them, and the server."""
