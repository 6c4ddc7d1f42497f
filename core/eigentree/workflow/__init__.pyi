from .first_runs import first_runs as first_runs
from .first_runs import try_out as try_out
from .result import Result as Result
from .result import examine as examine
from .simulating import Steps as Steps
from .simulating import files_beside as files_beside
from .simulating import from_counts as from_counts
from .simulating import plan_for as plan_for
