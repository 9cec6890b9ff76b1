from .examples import example as example
from .files import DataFile as DataFile
from .files import read as read
from .files import read_series as read_series
from .questions import OptionNeeded as OptionNeeded
from .tables import LoadedSeries as LoadedSeries
from .transforms import Transform as Transform
