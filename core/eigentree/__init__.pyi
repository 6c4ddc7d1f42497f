from .chains import Chain as Chain
from .chains import DegreeBound as DegreeBound
from .chains import DepthBound as DepthBound
from .chains import Draws as Draws
from .chains import Schedule as Schedule
from .chains import grid_graph as grid_graph
from .chains import sample_trees as sample_trees
from .chains import uniform_tree as uniform_tree
from .errors import EigentreeWarning as EigentreeWarning
from .errors import InputError as InputError
from .files import read_coordinates as read_coordinates
from .files import read_counts as read_counts
from .files import read_graph as read_graph
from .files import read_graphs as read_graphs
from .files import write_graph as write_graph
from .reference import ReferenceTable as ReferenceTable
from .reference import read_table as read_table
from .reference import write_table as write_table
from .seriation import frequency_orders as frequency_orders
from .seriation import seriate as seriate
from .simulation import Study as Study
from .simulation import read_study as read_study
from .simulation import simulate as simulate
from .simulation import simulate_counts as simulate_counts

__version__: str
