"""The kinds of text that replies share."""

from typing import Annotated

from pydantic import Field

Money = Annotated[str, Field(description="A decimal amount, such as -137.00.")]
Time = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
Day = Annotated[str, Field(json_schema_extra={"format": "date"})]
Card = Annotated[str, Field(description="Rank and suit, such as Ah.")]
