from .exports import losses_csv as losses_csv
from .exports import zipped as zipped
from .page import report_files as report_files
from .provenance import NULL_MODELS as NULL_MODELS
from .provenance import file_inputs as file_inputs
from .writing import ENDINGS as ENDINGS
from .writing import analyse as analyse
from .writing import write_report as write_report
