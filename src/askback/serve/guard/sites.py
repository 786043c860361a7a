"""Keeps other web sites, and proxies that nobody declared, from driving the server."""

from collections.abc import Mapping

from askback.serve.guard.addresses import address_of, is_loopback, name_of, origin_of
from askback.serve.guard.refusal import RefusedError
from askback.serve.guard.startup import REMEDY
from askback.serve.settings import Settings

_FORWARDING = frozenset(
    ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")
)


class Sites:
    def __init__(self, settings: Settings) -> None:
        self._own = origin_of(settings.public_url or "")
        self._origins = {origin_of(origin) or origin for origin in settings.allowed_origins}
        self._hosts = {name_of(host) for host in settings.allowed_hosts}
        self._shared = bool(settings.token or settings.public)
        self._declared = bool(self._own) or not is_loopback(settings.host)
        if self._own:
            self._hosts.add(name_of(self._own.partition("://")[2]))

    def allows(self, origin: str) -> bool:
        return origin in self._origins or "*" in self._origins

    def check_host(self, headers: Mapping[str, str]) -> None:
        """A site can point its own name at this machine; it cannot do so with a bare address."""
        name = name_of(headers.get("host", ""))
        if not (is_loopback(name) or name in self._hosts or (self._shared and address_of(name))):
            raise RefusedError(403, f"the host {name!r:.80} is not allowed; see --allow-host")

    def check_origin(self, headers: Mapping[str, str], linkable: bool) -> None:
        origin, site = headers.get("origin"), headers.get("sec-fetch-site")
        if origin is None:
            followed = linkable and headers.get("sec-fetch-dest") == "document"
            if site in ("cross-site", "same-site") and not followed:
                raise RefusedError(403, "requests from other web sites are not allowed")
        elif not (self.allows(origin) or origin == self._own):
            same = origin.partition("://")[2] == headers.get("host")
            if not same or site not in (None, "same-origin"):
                raise RefusedError(
                    403, f"the origin {origin!r:.80} is not allowed; see --allow-origin"
                )

    def check_local(self, headers: Mapping[str, str]) -> None:
        """A proxy's requests come from loopback too, so the client's address proves nothing."""
        if self._declared or not _FORWARDING.isdisjoint(headers):
            raise RefusedError(403, f"other machines can reach this server: {REMEDY}")
