"""Encrypt text under a secret that the store does not hold.

AES-SIV needs no nonce, so equal texts seal alike, which a retried request relies on.
"""

import base64
import hashlib
import json
import zlib

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

ERASED = ""  # In a column for sealed text, where there was some. NULL: there never was.


class Seal:
    def __init__(self, secret: bytes) -> None:
        self._cipher = AESSIV(hashlib.sha512(b"askback seal" + secret).digest())

    @classmethod
    def of(cls, owner: str, conversation: str) -> "Seal":
        """A key kept in the database would stay in its write-ahead log. An id comes with each
        request, so it need not be kept at all."""
        return cls(json.dumps([owner, conversation]).encode())

    def close(self, text: str) -> str:
        plain = zlib.compress(text.encode(errors="surrogatepass"), 1)
        return base64.urlsafe_b64encode(self._cipher.encrypt(plain, None)).decode().rstrip("=")

    def open(self, sealed: str) -> str | None:
        """None if it was changed, or closed under another secret."""
        try:
            plain = self._cipher.decrypt(base64.urlsafe_b64decode(sealed + "=="), None)
        except (ValueError, InvalidTag):
            return None
        return zlib.decompress(plain).decode(errors="surrogatepass")
