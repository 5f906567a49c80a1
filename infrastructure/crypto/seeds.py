"""Shoe seeds at rest: encrypted with AES-GCM, and bound to their venue, table and shoe."""

import secrets
from functools import lru_cache

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ...domain.cards import Card
from ...domain.framing import frame
from ...domain.shuffle import dealing_order
from ...domain.table.state import Shoe
from .keys import Keyring, MissingKey

_LABEL = b"croupier-seed-v1"
_NONCE_BYTES = 12
_CACHED_SHOES = 4096


class SeedVault:
    def __init__(self, venue_id: str, keys: Keyring) -> None:
        self._venue_id = venue_id
        self._keys = keys
        self._order = lru_cache(_CACHED_SHOES)(self._find_order)

    def seal(self, table: str, shoe: int, seed: bytes) -> str:
        """``KEY_ID:HEX``, of the nonce and then the ciphertext."""
        key_id, nonce = self._keys.current("shoe"), secrets.token_bytes(_NONCE_BYTES)
        cipher = AESGCM(self._keys.key("shoe", key_id))
        return f"{key_id}:{(nonce + cipher.encrypt(nonce, seed, self._place(table, shoe))).hex()}"

    def open(self, table: str, shoe: int, sealed: str) -> bytes:
        key_id, _, text = sealed.partition(":")
        box, cipher = bytes.fromhex(text), AESGCM(self._keys.key("shoe", int(key_id)))
        try:
            return cipher.decrypt(box[:_NONCE_BYTES], box[_NONCE_BYTES:], self._place(table, shoe))
        except InvalidTag:
            raise MissingKey(
                "key_damaged", f"shoe key {key_id} does not open shoe {shoe} of {table}"
            ) from None

    def card_at(self, table: str, shoe: Shoe, position: int) -> Card:
        return self._order(table, shoe.number, shoe.sealed_seed, shoe.decks, shoe.cut)[position - 1]

    def _find_order(
        self, table: str, shoe: int, sealed: str, decks: int, cut: int | None
    ) -> list[Card]:
        return dealing_order(self.open(table, shoe, sealed), decks, cut or 0)

    def _place(self, table: str, shoe: int) -> bytes:
        return frame(_LABEL, self._venue_id.encode(), table.encode(), str(shoe).encode())
