"""The service's figures, for Prometheus."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info

from ...application import CroupierError, Refusal
from ...application.casework.erasure import ErasureWaits
from ...application.replies.venue import WitnessView

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self._commands = Counter(
            "croupier_commands", "Commands answered", ["command", "outcome"], registry=self.registry
        )
        self._latency = Histogram(
            "croupier_command_seconds",
            "From joining the queue to the answer",
            buckets=_SECONDS,
            registry=self.registry,
        )
        self.requests = Histogram(
            "croupier_http_request_seconds",
            "HTTP requests, until their answer begins",
            ["status"],
            buckets=_SECONDS,
            registry=self.registry,
        )
        self.waiting = self._gauge("commands_waiting", "Commands in the queue")
        self.position = self._gauge("log_position", "The position of the log's latest event")
        self.projection_lag = self._gauge("projection_lag", "Positions not yet projected")
        self.sealing_lag = self._gauge("sealing_lag", "Positions not yet sealed")
        self.database_up = self._gauge("database_up", "1 if the database answered")
        self.failing = self._gauge("workers_failing", "Background workers whose last round failed")
        self.verified = self._gauge("verified", "1 if the last verify was clean, 0 if not, else -1")
        self.oldest_reading = self._gauge(
            "oldest_reading_seconds", "The longest that any ended gaming day has gone unverified"
        )
        self.readings = Info(
            "croupier_readings",
            "The gaming days with the oldest and the latest reading",
            registry=self.registry,
        )
        self._witness_up = self._gauge("witness_up", "1 if it cosigned when last asked", "witness")
        self._witness_refusing = self._gauge(
            "witness_refusing", "1 if it refused when last asked", "witness"
        )
        self._witness_lag = self._gauge("witness_lag", "Sealed events not yet cosigned", "witness")

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(f"croupier_{name}", meaning, labels, registry=self.registry)

    def witnessed(self, witnesses: list[WitnessView]) -> None:
        for witness in witnesses:
            name, state = witness["name"], witness["state"]
            self._witness_up.labels(name).set(state == "cosigned")
            self._witness_refusing.labels(name).set(state == "refused")
            self._witness_lag.labels(name).set(witness["lag"])

    def answered(self, command: str, error: Exception | None, seconds: float) -> None:
        if isinstance(error, ErasureWaits):
            return
        if isinstance(error, Refusal):
            outcome = "refused"
        elif isinstance(error, CroupierError):
            outcome = error.code
        else:
            outcome = "fault" if error else "done"
        self._commands.labels(command, outcome).inc()
        self._latency.observe(seconds)
