from .examples import example as example
from .reading import Reading as Reading
from .reading import read as read
from .reading import read_series as read_series
from .transforms import Transform as Transform
