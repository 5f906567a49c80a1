"""What erasure must know of casework: which texts are about whom, and whose erasure must wait."""

from dataclasses import dataclass, field

from ..events import Aggregate, Event


@dataclass(kw_only=True)
class Subject(Aggregate):
    """A person, such as ``C12``, or a matter that concerns people, such as a case."""

    kind = "subject"

    #: The hashes of the texts that are kept under this name.
    texts: list[str] = field(default_factory=list)
    #: For a person, every matter that has concerned them.
    matters: list[str] = field(default_factory=list)
    #: For a person, the matters for which their erasure waits.
    open_matters: list[str] = field(default_factory=list)


class TextKept(Event):
    """A text with this hash was stored, in the same save."""

    topic = "subject.text_kept"

    text: str

    def apply(self, subject: Subject) -> None:
        subject.texts.append(self.text)


class TextsErased(Event):
    """The texts with these hashes were deleted, in the same save, because a person was erased."""

    topic = "subject.texts_erased"

    texts: tuple[str, ...]
    person: str

    def apply(self, subject: Subject) -> None:
        subject.texts = [text for text in subject.texts if text not in self.texts]


class MatterLinked(Event):
    """A matter concerns this person. While it is open, their erasure waits."""

    topic = "subject.matter_linked"

    matter: str
    is_open: bool

    def apply(self, person: Subject) -> None:
        if self.matter not in person.matters:
            person.matters.append(self.matter)
        others = [matter for matter in person.open_matters if matter != self.matter]
        person.open_matters = [*others, self.matter] if self.is_open else others
