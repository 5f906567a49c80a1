"""RFC 6962's recursive definitions over leaf hashes, sharing no code with the real tree."""

from hashlib import sha256


def _halves(leaves):
    k = 1
    while 2 * k < len(leaves):
        k *= 2
    return leaves[:k], leaves[k:]


def root(leaves):
    if len(leaves) == 1:
        return leaves[0]
    left, right = _halves(leaves)
    return sha256(b"\x01" + root(left) + root(right)).digest()


def path(index, leaves):
    if len(leaves) == 1:
        return []
    left, right = _halves(leaves)
    if index < len(left):
        return [*path(index, left), root(right)]
    return [*path(index - len(left), right), root(left)]


def subproof(size, leaves, whole=True):
    if size == len(leaves):
        return [] if whole else [root(leaves)]
    left, right = _halves(leaves)
    if size <= len(left):
        return [*subproof(size, left, whole), root(right)]
    return [*subproof(size - len(left), right, False), root(left)]
