"""Real series: files, examples, dates, gaps and transforms."""

import lazy_loader

# Files need libraries that a forecast's dates do not.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
