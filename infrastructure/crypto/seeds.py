"""Shoe seeds at rest: encrypted with AES-GCM, and bound to their venue, table and shoe."""

import secrets
from functools import lru_cache

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ...domain.cards import Card
from ...domain.framing import frame
from ...domain.shuffle import dealing_order
from ...domain.table.state import Shoe
from .keys import Keyring, MissingKey, UnknownKey

_LABEL = b"croupier-seed-v1"
_NONCE_BYTES = 12
_CACHED_SHOES = 4096


def _place(venue_id: str, table: str, shoe: int) -> bytes:
    return frame(_LABEL, venue_id.encode(), table.encode(), str(shoe).encode())


def open_seed(key: bytes, venue_id: str, table: str, shoe: int, sealed: str) -> bytes | None:
    """None unless this key sealed it, for this shoe."""
    try:
        box = bytes.fromhex(sealed.partition(":")[2])
        nonce, ciphertext = box[:_NONCE_BYTES], box[_NONCE_BYTES:]
        return AESGCM(key).decrypt(nonce, ciphertext, _place(venue_id, table, shoe))
    except (InvalidTag, ValueError):
        return None


class SeedVault:
    def __init__(self, venue_id: str, keys: Keyring) -> None:
        self._venue_id = venue_id
        self._keys = keys
        self._order = lru_cache(_CACHED_SHOES)(self._find_order)

    def seal(self, table: str, shoe: int, seed: bytes) -> str:
        """``KEY_ID:HEX``, of the nonce and then the ciphertext."""
        key_id, nonce = self._keys.current("shoe"), secrets.token_bytes(_NONCE_BYTES)
        cipher = AESGCM(self._keys.key("shoe", key_id))
        box = nonce + cipher.encrypt(nonce, seed, _place(self._venue_id, table, shoe))
        return f"{key_id}:{box.hex()}"

    def open(self, table: str, shoe: int, sealed: str) -> bytes:
        seed = self.open_unless_lost(table, shoe, sealed)
        if seed is None:
            raise MissingKey(
                "key_damaged",
                f"no key of this venue opens shoe {shoe} of {table}; "
                "`croupier shoe retire` abandons it and returns the stakes",
            )
        return seed

    def open_unless_lost(self, table: str, shoe: int, sealed: str) -> bytes | None:
        """None if the venue's key does not open it, or has been declared lost.

        A key that is only missing or wrong on this host is an error.
        """
        key_id = sealed.partition(":")[0]
        if not key_id.isdecimal():
            return None
        try:
            key = self._keys.key("shoe", int(key_id))
        except UnknownKey:
            return None
        except MissingKey:
            if self._keys.is_lost("shoe", int(key_id)):
                return None
            raise
        return open_seed(key, self._venue_id, table, shoe, sealed)

    def card_at(self, table: str, shoe: Shoe, position: int) -> Card:
        return self._order(table, shoe.number, shoe.sealed_seed, shoe.decks, shoe.cut)[position - 1]

    def _find_order(
        self, table: str, shoe: int, sealed: str, decks: int, cut: int | None
    ) -> list[Card]:
        return dealing_order(self.open(table, shoe, sealed), decks, cut or 0)
