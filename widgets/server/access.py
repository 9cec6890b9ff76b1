"""Who is let in: Host names, the class token, and each browser's own pages."""

import hmac
from typing import Any, NoReturn

from jupyter_server.auth.identity import PasswordIdentityProvider, User
from jupyter_server.base.handlers import JupyterHandler
from tornado import web
from tornado.httputil import HTTPServerRequest
from tornado.routing import Matcher

from widgets.server.options import Options
from widgets.server.visits import Room, Visit

NOTICES = {
    403: "join.html",
    404: "missing.html",
    503: "full.html",
}


class ForeignHost(Matcher):
    """Matches requests, to any path, for a name that the server was not given."""

    def __init__(self, options: Options) -> None:
        self.options = options

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        return None if self.options.answers_to(request.host_name) else {}


class Refusal(web.RequestHandler):
    def prepare(self) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish("This server was not given that host name. Its owner can add --allow-host.\n")


class TokenIdentity(PasswordIdentityProvider):
    """The token, compared in constant time, earns a cookie that tells browsers apart."""

    async def get_user_token(self, handler: Any) -> User | None:
        offered, token = (self.get_token(handler) or "").strip(), self.token
        if token in (token.lower(), token.upper()):  # then case tells no two codes apart
            offered, token = offered.lower(), token.lower()
        if token and hmac.compare_digest(offered.encode(), token.encode()):
            known: Any = self.get_user_cookie(handler)
            return known or self.generate_anonymous_user(handler)
        return None

    def should_check_origin(self, handler: web.RequestHandler) -> bool:
        return True

    def get_handlers(self) -> list[tuple[str, object]]:
        return []


class Guarded(JupyterHandler):
    """The base of every handler that needs the token."""

    @property
    def room(self) -> Room:
        return self.settings["voila"].room

    def get_login_url(self) -> NoReturn:
        """Ask for the code in place, so that the address and the state it holds are kept."""
        raise web.HTTPError(403)

    def owns(self, visit: Visit) -> bool:
        return not self.token or visit.owner == self.current_user.username

    def own_visit(self, kernel_id: str) -> Visit:
        visit = self.room.find(kernel_id)
        if visit is None or not self.owns(visit):
            raise web.HTTPError(404)
        return visit

    def show(self, template: str, **values: Any) -> None:
        self.set_header("Cache-Control", "no-store")
        self.finish(self.get_template(template).render(**values))

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.show(
            NOTICES.get(status_code, "error.html"),
            asks_for_code=bool(self.token) and not self.identity_provider.get_user_cookie(self),
            wrong_code="token" in self.request.arguments,
        )
