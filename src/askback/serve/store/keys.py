"""Keys to sign with. The first server to need one leaves it in the store for the others."""

import secrets

from askback.serve.store.database import Database

_FIND = "SELECT secret FROM askback_secrets WHERE name = ?"
_OFFER = "INSERT INTO askback_secrets VALUES (?, ?) ON CONFLICT DO NOTHING"


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[str, bytes] = {}

    def named(self, name: str) -> bytes:
        if name not in self._known:
            if not self._database.read(_FIND, name):
                self._database.write(_OFFER, name, secrets.token_hex(32))
            self._known[name] = bytes.fromhex(self._database.read(_FIND, name)[0][0])
        return self._known[name]
