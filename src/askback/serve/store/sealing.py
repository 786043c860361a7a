"""Encrypt text under a secret that the store does not hold.

This is the SIV construction (Rogaway and Shrimpton, 2006) on the standard library's HMAC-SHA-256
and SHAKE-256: the text's MAC is also its nonce, so equal texts seal alike and no nonce can repeat.
"""

import base64
import hashlib
import hmac
import json
import zlib

ERASED = ""  # In a column for sealed text, where there was some. NULL: there never was.

_TAG = 16  # Bytes.


class Seal:
    def __init__(self, secret: bytes) -> None:
        self._signing = hmac.digest(secret, b"askback tag", "sha256")
        self._hiding = hmac.digest(secret, b"askback stream", "sha256")

    @classmethod
    def of(cls, owner: str, conversation: str) -> "Seal":
        """A key kept in the database would stay in its write-ahead log. An id comes with each
        request, so it need not be kept at all."""
        return cls(json.dumps([owner, conversation]).encode())

    def close(self, text: str) -> str:
        plain = zlib.compress(text.encode(errors="surrogatepass"), 1)
        tag = self._tag(plain)
        return base64.urlsafe_b64encode(tag + self._masked(tag, plain)).decode().rstrip("=")

    def open(self, sealed: str) -> str | None:
        """None if it was changed, or closed under another secret."""
        try:
            data = base64.urlsafe_b64decode(sealed + "==")
        except ValueError:
            return None
        tag = data[:_TAG]
        plain = self._masked(tag, data[_TAG:])
        if not hmac.compare_digest(tag, self._tag(plain)):
            return None
        return zlib.decompress(plain).decode(errors="surrogatepass")

    def _tag(self, plain: bytes) -> bytes:
        return hmac.digest(self._signing, plain, "sha256")[:_TAG]

    def _masked(self, tag: bytes, data: bytes) -> bytes:
        stream = hashlib.shake_256(self._hiding + tag).digest(len(data))
        return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
