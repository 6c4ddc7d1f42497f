"""Models that differ in a setting that is not the question, which may then do the deciding."""

from eigentree.models.kinds import recorded_kind
from eigentree.models.records import in_prose, records_of
from eigentree.models.study import Study
from eigentree.reference import ReferenceTable
from eigentree.support.errors import listed


def nuisance_warnings(source: ReferenceTable | Study) -> list[str]:
    """One warning, if the models are known to differ in such settings."""
    given: dict[str, dict[str, list[str]]] = {}
    words = {}
    for model, keys, _ in records_of(source):
        if kind := recorded_kind(keys):
            for key, value in kind.nuisances(keys).items():
                given.setdefault(key, {}).setdefault(repr(value), []).append(model)
                words[repr(value)] = in_prose(value)
    clauses = [
        f"{key} ({'; '.join(f'{words[v]} in {listed(dict.fromkeys(m))}' for v, m in by.items())})"
        for key, by in given.items()
        if len({frozenset(names) for names in by.values()}) > 1
    ]
    if not clauses:
        return []
    return [
        f"The models differ in {' and in '.join(clauses)}. Such a nuisance setting alone can tell "
        "them apart, so give all models the same unless it is what you test."
    ]
