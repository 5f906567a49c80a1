"""A view's definition in a form on which PostgreSQL 15 and later versions agree.

Where a view selects from one table, 15 prints ``events.topic`` and later versions print ``topic``.
Only that table's name is removed: in a join, the name says which column is meant.
"""

import re

_TOKEN = re.compile(r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|\w+|\s+|.""")
_AFTER_FROM = {"WHERE", "GROUP", "HAVING", "WINDOW", "ORDER", "OFFSET", "LIMIT", "FETCH", "FOR"}
_SEVERAL = {",", "JOIN", "UNION", "INTERSECT", "EXCEPT"}


def comparable_view(definition: str) -> str:
    tokens = _TOKEN.findall(definition)
    source = _only_source(tokens)
    kept: list[str] = []
    for token in tokens:
        if token == "." and kept[-1:] == [source]:
            kept.pop()
        else:
            kept.append(token)
    return "".join(kept)


def _only_source(tokens: list[str]) -> str | None:
    """The name or alias of the outermost query's one table, if it has just one."""
    depth, previous, source, in_from = 0, "", None, False
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if depth or token == ")" or token.isspace():
            continue
        if not in_from:
            in_from = token == "FROM" and previous != "DISTINCT"
        elif token in _SEVERAL:
            return None
        elif token in _AFTER_FROM:
            break
        else:
            source = token
        previous = token
    return source
