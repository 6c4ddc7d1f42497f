from .suite import CHECKS as CHECKS
from .suite import Check as Check
