"""RFC 6962's tree and proofs, against outside cases and against the RFC's own definitions."""

import json
from base64 import b64decode
from hashlib import sha256

from croupier.infrastructure.crypto import merkle
from support.naive_tree import path, root, subproof
from support.outside import outside

LEAVES = [merkle.leaf_hash(b"%d" % number) for number in range(40)]


def cases(kind):
    found = json.loads(outside("rfc6962.json").read_text())[kind]
    assert {case["wantErr"] for case in found} == {True, False}
    return found


def decoded(case, *names):
    proof = [b64decode(step or "") for step in case["proof"] or ()]
    return proof, *(b64decode(case[name] or "") for name in names)


def test_every_outside_inclusion_case_gives_its_stated_answer():
    for case in cases("inclusion"):
        proof, leaf, top = decoded(case, "leafHash", "root")
        good = merkle.verify_inclusion(leaf, case["leafIdx"], case["treeSize"], proof, top)
        assert good is not case["wantErr"], case


def test_every_outside_consistency_case_gives_its_stated_answer():
    for case in cases("consistency"):
        proof, old, new = decoded(case, "root1", "root2")
        good = merkle.verify_consistency(case["size1"], case["size2"], old, new, proof)
        assert good is not case["wantErr"], case


def test_a_leaf_cannot_pass_for_a_node():
    assert merkle.leaf_hash(b"ab") == sha256(b"\x00ab").digest()
    assert merkle.node_hash(b"a", b"b") == sha256(b"\x01ab").digest()


def test_a_compact_range_has_the_root_of_the_whole_tree_at_every_size():
    tree = merkle.CompactRange()
    assert tree.root() == sha256().digest()
    for size, leaf in enumerate(LEAVES, 1):
        tree.append(leaf)
        assert (tree.size, tree.root()) == (size, root(LEAVES[:size]))


def spoiled(proof):
    yield [*proof, LEAVES[0]]
    for at in range(len(proof)):
        yield proof[:at] + proof[at + 1 :]
        yield [*proof[:at], bytes(32), *proof[at + 1 :]]


def test_an_audit_path_proves_its_own_leaf_and_place_and_nothing_else():
    for size in range(1, len(LEAVES)):
        top = root(LEAVES[:size])
        for index, leaf in enumerate(LEAVES[:size]):
            proof = path(index, LEAVES[:size])
            assert [root(LEAVES[a:b]) for a, b in merkle.inclusion_spans(index, size)] == proof
            assert merkle.verify_inclusion(leaf, index, size, proof, top)
            assert not merkle.verify_inclusion(LEAVES[-1], index, size, proof, top)
            for other in (index - 1, index + 1):
                assert not merkle.verify_inclusion(leaf, other, size, proof, top)
            for bad in spoiled(proof):
                assert not merkle.verify_inclusion(leaf, index, size, bad, top)


def test_a_consistency_proof_joins_its_own_two_trees_and_no_others():
    for later in range(1, len(LEAVES)):
        new = root(LEAVES[:later])
        for size in range(1, later + 1):
            old, proof = root(LEAVES[:size]), subproof(size, LEAVES[:later])
            assert [root(LEAVES[a:b]) for a, b in merkle.consistency_spans(size, later)] == proof
            assert merkle.verify_consistency(size, later, old, new, proof)
            assert not merkle.verify_consistency(size, later, LEAVES[-1], new, proof)
            assert not merkle.verify_consistency(size, later, old, LEAVES[-1], proof)
            for bad in spoiled(proof):
                assert not merkle.verify_consistency(size, later, old, new, bad)
