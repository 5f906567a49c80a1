"""The one way in which fields are joined before they are hashed, tagged or encrypted."""


def frame(*fields: bytes) -> bytes:
    """Each field after its length as four big-endian bytes, so that no two lists collide."""
    return b"".join([len(field).to_bytes(4) + field for field in fields])
