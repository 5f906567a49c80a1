"""Acting as one member of staff or one customer."""

import logging
import re
import secrets
from concurrent.futures import Future
from itertools import count

from ..domain.refusal import BadInput, Refusal
from ..domain.table.state import Table
from ..domain.venue.access import Activity
from ..infrastructure.errors import Unavailable
from .auth.allowed import allowed
from .auth.permissions import READING
from .auth.privacy import table_for
from .auth.tokens import CUSTOMER, Actor, Claim, Denied, authenticate
from .commands.access import RecordAccess
from .commands.command import Answer, Command
from .context import Context
from .queries.reader import Reader
from .queries.views import View, table_view
from .writing.batch import Job, command_id
from .writing.writer import Writer

MAX_KEY_LENGTH = 255
_CUSTOMER = re.compile(r"C[0-9]{1,9}")

_log = logging.getLogger("croupier.access")


class Session(Reader):
    """Its token and roles are checked afresh with every call. Threads may share it."""

    def __init__(self, context: Context, writer: Writer, claim: Claim) -> None:
        self._context = context
        self._writer = writer
        self._claim = claim
        self._own_keys, self._sent = secrets.token_hex(16), count()

    @property
    def name(self) -> str:
        """The holder's id, such as ``S4`` or ``C12``."""
        return self._claim.holder

    def _permit(self, reading: str, about: str | None = None) -> str | None:
        actor, (_, roles) = self._actor(), READING[reading]
        only = actor.name if CUSTOMER in actor.roles else None
        if not actor.roles & roles:
            why = f"reading {reading} needs the role {' or '.join(sorted(roles))}"
        elif only and about not in (None, only):
            why = "a customer's token reads only for that customer"
        else:
            return only
        self._note(
            "denied", f"{reading} {about}" if about and _CUSTOMER.fullmatch(about) else reading
        )
        raise Denied("forbidden", why)

    def _note(self, activity: Activity, subject: str) -> None:
        """On a replica, or after a loss, no retry could record it, and reading must go on."""
        try:
            self.do(RecordAccess(activity=activity, subject=subject))
        except Unavailable as error:
            if error.code not in ("database_forbids", "history_lost"):
                raise
            _log.warning(
                "%s %s by %s was not recorded (%s)", activity, subject, self.name, error.code
            )

    def _actor(self) -> Actor:
        return authenticate(self._claim, self._context.aggregates.load)

    def do(self, command: Command, key: str | None = None) -> Answer:
        """Send a command, and wait until it has committed.

        The same ``key`` and command give the same answer, or the same refusal, and act once.
        """
        return self._writer.do(self._job(command, key))

    def submit(self, command: Command, key: str | None = None) -> Future[Answer]:
        """Like ``do``, without waiting."""
        return self._writer.submit(self._job(command, key))

    def _job(self, command: Command, key: str | None) -> Job:
        if key is None:
            key = f"{self._own_keys}-{next(self._sent)}"
        if not 0 < len(key) <= MAX_KEY_LENGTH or not key.isprintable():
            raise BadInput(
                "bad_key", f"an idempotency key is 1 to {MAX_KEY_LENGTH} printable characters"
            )
        return Job(command, self._claim, key, command_id(self.name, key), self._context.now())

    def allowed(self, table: str) -> list[View]:
        """The commands that this person could send to a table now, given the cards they hold."""
        self._permit("tables")
        actor = self._actor()
        with self._context.tables.current(table) as state:
            return allowed(self._context, state, actor, for_themselves=True)

    def _table_with_allowed(self, table: str) -> View:
        """The table's view and ``allowed``, both of the same moment."""
        only, actor = self._permit("tables"), self._actor()
        with self._context.tables.current(table) as state:
            options = allowed(self._context, state, actor, for_themselves=True)
            return table_for(only, table_view(self._context, state)) | {"allowed": options}

    def look(self, table: str) -> View:
        """The cards that this customer holds in the coup in play. Looking records nothing."""
        self._permit("tables")
        with self._context.tables.current(table) as state:
            return look(self._context, state, self.name)


def look(context: Context, table: Table, customer: str) -> View:
    coup = table.live_coup
    hands = [hand for hand, holder in coup.holders.items() if holder == customer]
    if not hands or table.patrons[customer].leaving:
        raise Refusal("not_the_holder", f"{customer} holds no cards in {coup.id}")
    return {
        "coup": coup.id,
        "hands": {
            hand: [
                dealt.card or context.seeds.card_at(table.name, table.live_shoe, dealt.position)
                for dealt in coup.hand(hand)
            ]
            for hand in hands
        },
    }
