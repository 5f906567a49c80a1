"""Settings, from the environment unless given."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from .local_cluster.cluster import PrivateCluster


class Settings(BaseSettings):
    """Each is a variable, such as ``CROUPIER_HOME`` or ``CROUPIER_OIDC_ISSUER``."""

    model_config = SettingsConfigDict(env_prefix="CROUPIER_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("croupier", appauthor=False))
    database_url: str | None = Field(default=None, repr=False)
    venue: str | None = None
    #: A C2SP policy file, whose witnesses are asked to cosign checkpoints.
    witnesses: Path | None = None
    #: The OpenID Connect provider at which staff sign in, and the console's registration there.
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    #: The console's address as browsers know it, where a proxy hides that from the service.
    oidc_console_url: str | None = None

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    def url(self) -> str:
        """The database's URL. With none set, this starts the private cluster."""
        return self.database_url or PrivateCluster(self.home).start()

    def folder_of(self, venue_id: str) -> Path:
        """Where a venue's keys and checkpoints are kept."""
        return self.home / "venues" / venue_id
