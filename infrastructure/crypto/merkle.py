"""The Merkle tree of RFC 6962, with SHA-256: its hashes, and its two kinds of proof."""

from collections.abc import Iterable, Sequence
from hashlib import sha256

HASH_BYTES = 32

#: A range of leaf indexes: (start, end), with the end excluded.
Span = tuple[int, int]
#: A perfect subtree (one of 2**height leaves): its height, and its index at that height.
Node = tuple[int, int]


def leaf_hash(record: bytes) -> bytes:
    return sha256(b"\x00" + record).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


class CompactRange:
    """A growing tree, of which only the roots of the largest perfect subtrees are held."""

    def __init__(self, size: int = 0, hashes: Iterable[bytes] = ()) -> None:
        """To go on from a stored tree, give its size and the hashes of ``nodes_of(0, size)``."""
        self.size = size
        self._hashes = list(hashes)

    def append(self, leaf: bytes) -> list[bytes]:
        """Add a leaf hash. Returns the roots of the subtrees that it completes, by height."""
        completed, merging = [leaf], self.size
        while merging & 1:
            leaf = sha256(b"\x01" + self._hashes.pop() + leaf).digest()
            completed.append(leaf)
            merging >>= 1
        self._hashes.append(leaf)
        self.size += 1
        return completed

    def root(self) -> bytes:
        return root_of(self._hashes)


def nodes_of(start: int, end: int) -> list[Node]:
    """The perfect subtrees, largest first, of a whole tree or of one of a proof's spans."""
    nodes = []
    while start < end:
        height = (end - start).bit_length() - 1
        nodes.append((height, start >> height))
        start += 1 << height
    return nodes


def root_of(subtrees: Sequence[bytes]) -> bytes:
    """The hash of a span, from the hashes of its ``nodes_of``."""
    if not subtrees:
        return sha256().digest()
    root = subtrees[-1]
    for left in reversed(subtrees[:-1]):
        root = node_hash(left, root)
    return root


def _split(start: int, end: int) -> int:
    return start + (1 << ((end - start - 1).bit_length() - 1))


def inclusion_spans(index: int, size: int) -> list[Span]:
    """The spans whose hashes are a leaf's audit path, from the leaf upwards."""
    spans, start, end = [], 0, size
    while end - start > 1:
        middle = _split(start, end)
        if index < middle:
            spans.append((middle, end))
            end = middle
        else:
            spans.append((start, middle))
            start = middle
    return spans[::-1]


def consistency_spans(size1: int, size2: int) -> list[Span]:
    """The spans whose hashes prove that a tree extends a smaller, non-empty one."""
    spans, start, end = [], 0, size2
    while end != size1:
        middle = _split(start, end)
        if size1 <= middle:
            spans.append((middle, end))
            end = middle
        else:
            spans.append((start, middle))
            start = middle
    if start:
        spans.append((start, end))
    return spans[::-1]


def _fits(proof: Sequence[bytes], spans: Sequence[Span]) -> bool:
    return len(proof) == len(spans) and all(len(step) == HASH_BYTES for step in proof)


def verify_inclusion(
    leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes
) -> bool:
    """Whether ``leaf``, a leaf hash, is at ``index`` in the tree of that size and root."""
    if not 0 <= index < size < 2**64 or len(leaf) != HASH_BYTES:
        return False
    spans = inclusion_spans(index, size)
    if not _fits(proof, spans):
        return False
    for (start, _), step in zip(spans, proof, strict=True):
        leaf = node_hash(step, leaf) if start < index else node_hash(leaf, step)
    return leaf == root


def verify_consistency(
    size1: int, size2: int, root1: bytes, root2: bytes, proof: Sequence[bytes]
) -> bool:
    """Whether the second tree begins with the first. An empty first tree proves nothing."""
    if not 0 < size1 <= size2 < 2**64:
        return False
    spans = consistency_spans(size1, size2)
    if not _fits(proof, spans):
        return False
    steps = list(zip(spans, proof, strict=True))
    # A first tree that is perfect is a node of the second, and the proof leaves it out.
    old = new = steps.pop(0)[1] if spans and spans[0][1] == size1 else root1
    for (start, _), step in steps:
        if start < size1:
            old, new = node_hash(step, old), node_hash(step, new)
        else:
            new = node_hash(new, step)
    return old == root1 and new == root2
