from collections.abc import Mapping


class RefusedError(Exception):
    """A request that the guard answers itself."""

    def __init__(self, status: int, reason: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(reason)
        self.status, self.headers = status, dict(headers or {})
