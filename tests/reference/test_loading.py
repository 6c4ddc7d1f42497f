"""Files that are dropped together."""

import io
import zipfile

from eigentree.reference import fill_table, read_uploads, table_bytes
from eigentree.support.uploads import Upload
from toy_plan import Toy

EDGES = b"source,target\na,b\nb,c\n"


def zipped(name, *members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for member in members:
            archive.writestr(member, EDGES)
    return Upload(name, content.getvalue())


def test_each_zip_and_each_folder_is_a_model():
    linear, both = zipped("linear.zip", "1.csv", "2.csv"), zipped("all.zip", "x/1.csv", "y/1.csv")
    assert read_uploads("mine", [linear]).runs == {"mine": 2}
    assert read_uploads("mine", [both]).runs == {"x": 1, "y": 1}
    others = [Upload("1.csv", EDGES), Upload("t.parquet", table_bytes(fill_table(Toy(1))))]
    table = read_uploads("mine", [linear, zipped("lineage.zip", "1.csv"), *others])
    assert table.runs == {"a": 1, "b": 1, "linear": 2, "lineage": 1, "mine": 1}


def test_a_table_opens_under_either_ending():
    assert read_uploads("mine", [Upload("T.PQ", table_bytes(fill_table(Toy(1))))]).runs["a"] == 1
