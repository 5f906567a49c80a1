"""A hostile zip is refused with a clear error, before it can cost time or memory."""

import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croupier.application import BadInput
from croupier.application.proof.evidence.check import check_pack
from croupier.infrastructure.crypto.checkpoints import Signer
from support.hostile_zips import HOSTILE, MANIFEST, SIZE, UNSAFE_NAMES, claiming, zipped

KEY = str(Signer("0" * 32, bytes(32)).key)


@pytest.mark.parametrize("why", HOSTILE)
def test_a_hostile_zip_is_refused_with_its_cause(why):
    with pytest.raises(BadInput, match=f"not_a_pack: .*{why}"):
        check_pack(HOSTILE[why](), KEY)


@pytest.mark.parametrize("name", UNSAFE_NAMES)
def test_an_unsafe_name_is_refused(name):
    with pytest.raises(BadInput, match="unsafe name") as refusal:
        check_pack(zipped(MANIFEST, (name, b"")), KEY)
    assert refusal.value.message.isprintable()


def test_a_bomb_is_not_inflated_whether_it_lies_about_its_size_or_is_unsigned():
    zeros = bytes(20 * 2**20)
    liar = claiming(zipped(("manifest.txt", zeros)), SIZE, 100)
    unsigned = zipped(MANIFEST, ("events.jsonl", zeros))
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match="is damaged"):
            check_pack(liar, KEY)
        assert not check_pack(unsigned, KEY)["ok"]
        assert tracemalloc.get_traced_memory()[1] < 2**21
    finally:
        tracemalloc.stop()


WHOLE = zipped(MANIFEST, ("coup.html", b"page"))


@settings(max_examples=300)
@given(st.dictionaries(st.integers(0, len(WHOLE) - 1), st.integers(0, 255), max_size=6))
def test_a_zip_with_any_damage_fails_or_is_refused(damage):
    data = bytes(damage.get(offset, byte) for offset, byte in enumerate(WHOLE))
    try:
        assert not check_pack(data, KEY)["ok"]
    except BadInput as refusal:
        assert refusal.code == "not_a_pack"
