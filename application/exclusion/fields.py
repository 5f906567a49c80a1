"""The ids that commands and filters about the register take."""

from typing import Annotated

from pydantic import Field

from ..fields import Upper

EntryId = Annotated[
    str, Field(pattern="^X[1-9][0-9]{0,8}$", description="An entry's id, such as X5."), Upper
]
ListedId = Annotated[
    str,
    Field(pattern="^[XC][1-9][0-9]{0,8}$", description="An entry, X5, or an excluded account, C3."),
    Upper,
]
