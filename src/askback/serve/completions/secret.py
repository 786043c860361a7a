"""The key that tickets are signed with. The first server to need one leaves it in the store."""

import secrets
from contextlib import suppress
from weakref import WeakKeyDictionary

from askback.serve.desk import Desk
from askback.serve.store import Database, StoreError

_TABLE = "CREATE TABLE IF NOT EXISTS askback_secrets (name TEXT PRIMARY KEY, secret TEXT NOT NULL)"
_FIND = "SELECT secret FROM askback_secrets WHERE name = 'tickets'"
_OFFER = "INSERT INTO askback_secrets VALUES ('tickets', ?) ON CONFLICT DO NOTHING"

_known: WeakKeyDictionary[Desk, bytes] = WeakKeyDictionary()


async def shared_secret(desk: Desk) -> bytes:
    if desk not in _known:
        _known[desk] = await desk.offload(_agree, desk.records._database)
    return _known[desk]


def _agree(database: Database) -> bytes:
    rows = None
    with suppress(StoreError):
        rows = database.read(_FIND)
    if rows is None:
        database.create([_TABLE])
    if not rows:
        database.write(_OFFER, secrets.token_hex(32))
    return bytes.fromhex(database.read(_FIND)[0][0])
