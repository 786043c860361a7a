"""The page's files. They hold nothing of the agent, so anyone may have them."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

# Not from `mimetypes`: some systems call JavaScript plain text, which browsers refuse to run.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}

router = APIRouter(include_in_schema=False)


@cache
def _files() -> dict[str, tuple[bytes, str]]:
    paths = Path(__file__).with_name("static").iterdir()
    return {p.name: (p.read_bytes(), _TYPES[p.suffix]) for p in paths if p.suffix in _TYPES}


@router.api_route("/", methods=["GET", "HEAD"])
async def page() -> Response:
    return await page_file("index.html")


@router.get("/page/{name}")
async def page_file(name: str) -> Response:
    if name not in _files():
        raise HTTPException(404, "the page has no such file")
    content, kind = _files()[name]
    return Response(content, headers=_HEADERS, media_type=kind)
