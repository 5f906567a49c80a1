"""Acting as one member of staff or one customer."""

from concurrent.futures import Future, ThreadPoolExecutor

from ..domain.refusal import Refusal
from ..domain.table.state import Table
from ..domain.venue.provider_links import ProviderLink
from .auth.allowed import allowed
from .auth.guards import TokenGuard
from .auth.privacy import table_for
from .auth.tokens import THE_SYSTEM, Claim
from .casework.erasure import erase_with_guests
from .commands.command import Answer, Command
from .commands.days import DayCommand
from .commands.provider_links import link_view
from .context import Context
from .queries.reader import Reader
from .queries.views import table_view
from .replies.provider_links import LinkReply
from .replies.tables import AllowedCommand, HeldCards, TableWithAllowed
from .writing.writer import Writer

#: A command about a gaming day reads the whole day first, and an erasure goes on in the casework
#: log. ``submit`` must wait for neither.
_SLOW_COMMANDS = ThreadPoolExecutor(max_workers=4, thread_name_prefix="croupier-day")


class Session(Reader):
    """Its token and roles are checked afresh with every call. Threads may share it."""

    guard: TokenGuard

    def __init__(self, context: Context, writer: Writer, claim: Claim) -> None:
        self.context = context
        self.guard = TokenGuard(context, writer, claim)
        self._writer = writer

    @property
    def name(self) -> str:
        """The holder's id, such as ``S4`` or ``C12``."""
        return self.guard.claim.holder

    def do(self, command: Command, key: str | None = None) -> Answer:
        """Send a command, and wait until it has committed.

        The same ``key`` and command give the same answer, or the same refusal, and act once.
        """
        if isinstance(command, DayCommand):
            command = self._with_groundwork(command)
        answer = self._writer.do(command, self.guard.claim, key)
        if command.erases and not self.context.casework.is_unused():
            person = getattr(command, command.erases)
            self.context.casework.write(self.name, lambda work: erase_with_guests(work, person))
        return answer

    def submit(self, command: Command, key: str | None = None) -> Future[Answer]:
        """Like ``do``, without waiting."""
        if isinstance(command, DayCommand) or command.erases:
            return _SLOW_COMMANDS.submit(self.do, command, key)
        return self._writer.submit(command, self.guard.claim, key)

    def _with_groundwork(self, command: DayCommand) -> DayCommand:
        """Nothing is read or ended for somebody whom the writer is going to deny."""
        from .days.groundwork import lay  # Here, so that other commands start without verify.

        if not self.guard.actor().roles & command.roles:
            return command
        return lay(Session(self.context, self._writer, THE_SYSTEM), command)

    def provider_links(self) -> dict[str, LinkReply]:
        """Whether each member of staff can sign in through the identity provider, by their id."""
        load = self.context.aggregates.load
        return {one["staff"]: link_view(load(ProviderLink, one["staff"])) for one in self.staff()}

    def allowed(self, table: str) -> list[AllowedCommand]:
        """The commands that this person could send to a table now, given the cards they hold."""
        self.guard.permit("tables")
        actor = self.guard.actor()
        with self.context.tables.current(table) as state:
            return allowed(self.context, state, actor, for_themselves=True)

    def look(self, table: str) -> HeldCards:
        """The cards that this customer holds in the coup in play. Looking records nothing."""
        self.guard.permit("tables")
        with self.context.tables.current(table) as state:
            return look(self.context, state, self.name)


def table_with_allowed(session: Session, table: str) -> TableWithAllowed:
    """The table's view and what the session's holder may do there, both of the same moment."""
    only, actor = session.guard.permit("tables"), session.guard.actor()
    with session.context.tables.current(table) as state:
        options = allowed(session.context, state, actor, for_themselves=True)
        view = table_for(only, table_view(session.context, state))
        return {**view, "allowed": options}


def look(context: Context, table: Table, customer: str) -> HeldCards:
    coup = table.live_coup
    hands = [hand for hand, holder in coup.holders.items() if holder == customer]
    if not hands or table.patrons[customer].leaving:
        raise Refusal("not_the_holder", f"{customer} holds no cards in {coup.id}")
    if table.live_shoe.physical:
        raise Refusal("wrong_kind_of_shoe", f"the cards of {coup.id} are physical")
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
