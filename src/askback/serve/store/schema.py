"""The tables, and the version of their format."""

from contextlib import suppress

from askback.serve.store.database import Database, StoreError

STORE_FORMAT = 1

_VERSION = "CREATE TABLE IF NOT EXISTS askback_format (version INTEGER PRIMARY KEY)"
_TABLES = (
    # A conversation is its turns, and the last one holds its state.
    """CREATE TABLE IF NOT EXISTS askback_turns (
        conversation TEXT NOT NULL,
        number INTEGER NOT NULL,
        stamp BIGINT NOT NULL,
        at DOUBLE PRECISION NOT NULL,
        channel TEXT NOT NULL,
        request_id TEXT,
        request TEXT NOT NULL,
        answer TEXT NOT NULL,
        state TEXT NOT NULL,
        PRIMARY KEY (conversation, number))""",
    """CREATE UNIQUE INDEX IF NOT EXISTS askback_turns_request
        ON askback_turns (conversation, request_id) WHERE request_id IS NOT NULL""",
    "CREATE INDEX IF NOT EXISTS askback_turns_at ON askback_turns (at)",
    # `effect` and `detail` hold callers' words, and are erased. The key stays for ever.
    """CREATE TABLE IF NOT EXISTS askback_effects (
        key TEXT PRIMARY KEY,
        conversation TEXT NOT NULL,
        task TEXT NOT NULL,
        asked BIGINT NOT NULL,
        holder BIGINT NOT NULL,
        at DOUBLE PRECISION NOT NULL,
        lease DOUBLE PRECISION NOT NULL,
        outcome TEXT NOT NULL,
        listed INTEGER NOT NULL,
        effect TEXT,
        detail TEXT)""",
    """CREATE INDEX IF NOT EXISTS askback_effects_conversation
        ON askback_effects (conversation) WHERE effect IS NOT NULL""",
    """CREATE INDEX IF NOT EXISTS askback_effects_at
        ON askback_effects (at) WHERE effect IS NOT NULL""",
    "CREATE INDEX IF NOT EXISTS askback_effects_listed ON askback_effects (at) WHERE listed = 1",
    "CREATE TABLE IF NOT EXISTS askback_secrets (name TEXT PRIMARY KEY, secret TEXT NOT NULL)",
    f"INSERT INTO askback_format VALUES ({STORE_FORMAT}) ON CONFLICT DO NOTHING",
)


def prepare(database: Database) -> None:
    """A store that is ready is only read, so its user needs no right to create tables."""
    database.read("SELECT 1")
    version, complete = 0, False
    with suppress(StoreError):
        version = database.read("SELECT max(version) FROM askback_format")[0][0] or 0
        database.read("SELECT count(*) FROM askback_secrets")
        complete = version > 0
    if version > STORE_FORMAT:
        raise StoreError(
            f"the store {database.name} has format {version}, and this askback reads "
            f"format {STORE_FORMAT}; upgrade askback"
        )
    if not complete:
        database.create((_VERSION, *_TABLES))
