"""The pages: live experiments, the widget that shows them, and the server."""

import lazy_loader

# Lazy, so that the web server imports neither numba nor anywidget.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
