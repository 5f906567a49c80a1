"""Which requests are casework, of which the service's logs and metrics say nothing."""

import re

_CASEWORK = re.compile(r"(/v1)?/casework([/?#]|$)")


def is_casework(address: str) -> bool:
    return bool(_CASEWORK.match(address))
