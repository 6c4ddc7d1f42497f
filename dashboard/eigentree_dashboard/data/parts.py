"""What the pieces of the Data view share."""

from typing import Any

from eigentree.shipped import asset

STYLE = [asset("data.css").read_text("utf-8")]
SMALL: dict[str, Any] = {"size": "small", "align": "center"}
