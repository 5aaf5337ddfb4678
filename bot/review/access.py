"""Decide whom `hominem review` answers.

Other users of the server can reach loopback, and other sites can aim a browser at it. So every
request needs the secret of a link, and only the review's own host and origin are answered.
"""

import secrets
from urllib.parse import urlsplit

from flask import Response, abort, request

from bot.store.links import Links
from bot.store.marks import UNNAMED
from models.errors import InputError

LOOPBACK = ("127.0.0.1", "localhost")
_COOKIE_LIFE = 400 * 86_400  # the longest that browsers allow
_ON_LOOPBACK = "Open your personal link, or the newest that `hominem review` printed."
_PERSONAL_ONLY = "Open your personal link. If that no longer works, ask for a new one."


class Address:
    """Where moderators open the review: a proxy's HTTPS address, or a port on loopback."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            port = None if (parts.scheme, parts.port) == ("https", 443) else parts.port
        except ValueError as error:
            raise InputError(f"--url {url}: {error}") from error
        self.host = parts.hostname or ""
        self.secure = parts.scheme == "https"
        if not (self.host and (self.secure or (parts.scheme == "http" and self.host in LOOPBACK))):
            raise InputError(
                f"--url {url} must start with https://, since anyone on the network could read the"
                " links and comments that plain HTTP carries"
            )
        self.origin = f"{parts.scheme}://{self.host}" + (f":{port}" if port else "")
        self.path = parts.path.rstrip("/")

    def link(self, secret: str | None = None) -> str:
        return f"{self.origin}{self.path}/" + (f"{secret}/" if secret else "")


class Gate:
    """Lets in the holders of personal links and, on loopback, of the link printed at the start."""

    def __init__(self, links: Links, proxy: Address | None, start_secret: str | None) -> None:
        self._links = links
        self._proxy = proxy
        self._start_secret = start_secret

    @property
    def hosts(self) -> list[str]:
        """List the hosts that are answered. Any port will do, for a tunnel's sake."""
        return [*LOOPBACK, self._proxy.host] if self._proxy else [*LOOPBACK]

    def admit(self) -> str:
        """Name the moderator who is asking, or refuse the request."""
        self._check_route()
        own = self._proxy.origin if self._proxy else f"http://{request.host}"
        if request.headers.get("Origin", None if request.method == "POST" else own) != own:
            abort(403, "Only the review page itself may ask this.")
        secret = self._secret
        if self._start_secret and secrets.compare_digest(
            secret.encode(), self._start_secret.encode()
        ):
            return UNNAMED
        moderator = self._links.holder(secret)
        if moderator is None:
            abort(403, _ON_LOOPBACK if self._start_secret else _PERSONAL_ONLY)
        return moderator

    def remember(self, response: Response) -> None:
        """Put the secret in a cookie, so that the page's address can be shared without it."""
        response.set_cookie(
            self._cookie,
            self._secret,
            max_age=_COOKIE_LIFE,
            path=request.script_root or "/",
            secure=bool(self._proxy),
            httponly=True,
            samesite="Lax",
        )

    @property
    def _cookie(self) -> str:
        """Name the cookie after the port, since a browser shares cookies among a host's ports."""
        return f"hominem{urlsplit(request.host_url).port or ''}"

    @property
    def _secret(self) -> str:
        return (request.view_args or {}).get("secret") or request.cookies.get(self._cookie, "")

    def _check_route(self) -> None:
        """Refuse what came through a proxy that is not known to speak HTTPS."""
        if self._proxy and request.headers.get("X-Forwarded-Proto") != "https":
            abort(403, "This needs HTTPS, through a proxy that sets X-Forwarded-Proto.")
        forwarded = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto")
        if not self._proxy and any(name in request.headers for name in forwarded):
            abort(403, "To use a proxy, start `hominem review` with --url and its HTTPS address.")
