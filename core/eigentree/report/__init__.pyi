from .exports import drawings as drawings
from .exports import figures_zip as figures_zip
from .exports import losses_csv as losses_csv
from .page import page as page
from .writing import analyse as analyse
from .writing import write_report as write_report
