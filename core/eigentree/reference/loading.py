"""Reference tables from whatever files the user has."""

from collections.abc import Sequence

from eigentree.files import read_models
from eigentree.reference.parquet import TABLE_ENDINGS, read_table
from eigentree.reference.table import ReferenceTable
from eigentree.support.errors import warn
from eigentree.support.uploads import Upload


def read_uploads(model: str, uploads: Sequence[Upload]) -> ReferenceTable:
    """A model for each zip, or for each folder in it, and one for the loose graph files.

    `model` names the loose files, or the only model. Parquet tables bring their own names.
    """
    endings = tuple(filter(None, TABLE_ENDINGS))
    saved = [upload for upload in uploads if upload.name.lower().endswith(endings)]
    tables = [read_table(upload) for upload in saved]
    if graphs := [upload for upload in uploads if upload not in saved]:
        models = read_models(graphs, loose=model)
        if len(models) == 1:
            models = {model: models.popitem()[1]}
        tables.append(ReferenceTable.from_graphs(models))
    return pool(tables)


def pool(tables: Sequence[ReferenceTable]) -> ReferenceTable:
    """Join tables, and say so if that pools the runs of one name."""
    names = [name for table in tables for name in table.models]
    for name in names:
        if names.count(name) > 1:
            warn(f"The model {name!r} was given more than once, and its simulations were pooled.")
    return ReferenceTable.concat(tables)
