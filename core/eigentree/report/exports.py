"""What is saved beside a report, or enclosed in it."""

import io
import zipfile
from collections.abc import Mapping

from eigentree.choice import ModelChoice
from eigentree.files import csv_text


def losses_csv(choice: ModelChoice) -> bytes:
    return csv_text(choice.losses().reset_index()).encode()


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
