"""A lean HTTP client. httpx would use more processor time than the server it measures."""

import asyncio
import json
from typing import Any
from urllib.parse import urlsplit

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class StatusError(OSError):
    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(f"HTTP {status}: {body[:200]!r}")
        self.status = status


class Client:
    """Keeps its connections open, and opens another whenever all are busy."""

    def __init__(self, url: str) -> None:
        self._address = urlsplit(url)
        self._idle: list[Connection] = []

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        for _reader, writer in self._idle:
            writer.close()

    async def ask(self, path: str, body: object = None) -> Any:
        """POST, or GET if there is no body. Any failure is an OSError."""
        content = b"" if body is None else json.dumps(body).encode()
        head = (
            f"{'POST' if content else 'GET'} {path} HTTP/1.1\r\nHost: {self._address.netloc}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
        )
        reader, writer = await self._connect()
        try:
            writer.write(head.encode() + content)
            top = (await reader.readuntil(b"\r\n\r\n")).lower()
            length = top.partition(b"\r\ncontent-length:")[2].partition(b"\r\n")[0]
            answer = await reader.readexactly(int(length))
        except BaseException as error:
            writer.close()
            if isinstance(error, EOFError):
                raise ConnectionResetError("the server closed the connection") from None
            raise
        self._idle.append((reader, writer))
        if (status := int(top[9:12])) != 200:
            raise StatusError(status, answer)
        return json.loads(answer)

    async def _connect(self) -> Connection:
        while self._idle:
            reader, writer = self._idle.pop()
            if not (reader.at_eof() or writer.is_closing()):
                return reader, writer
            writer.close()
        return await asyncio.open_connection(self._address.hostname, self._address.port or 80)
