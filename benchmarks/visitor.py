"""A visitor without a browser: opens a page and speaks the kernel's WebSocket protocol."""

import json
import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)
from tornado.httpclient import AsyncHTTPClient, HTTPRequest, HTTPResponse
from tornado.websocket import websocket_connect

PROTOCOL = "v1.kernel.websocket.jupyter.org"
PATIENCE_SECONDS = 120


@dataclass
class Message:
    kind: str
    parent: str | None
    content: dict[str, Any]


class Visitor:
    """Works with our pages and with stock Voila's. Keeps its own cookies."""

    def __init__(self, home: str, token: str = "") -> None:
        self.home, self.token = home, token
        self.headers: dict[str, str] = {}
        self.html = ""
        self.socket: Any = None

    async def get(self, path: str, method: str = "GET", **headers: str) -> HTTPResponse:
        client = AsyncHTTPClient(force_instance=True)
        try:
            response = await client.fetch(
                self.home + path,
                method=method,
                body="{}" if method in ("POST", "PUT") else None,
                headers={**self.headers, **headers},
                follow_redirects=False,
                raise_error=False,
                request_timeout=PATIENCE_SECONDS,
            )
        finally:
            client.close()
        if cookies := [line.split(";")[0] for line in response.headers.get_list("Set-Cookie")]:
            self.headers["Cookie"] = "; ".join(cookies)
        return response

    async def load(self, page: str) -> None:
        if self.token:
            await self.get(f"?token={self.token}")
        response = await self.get(page)
        response.rethrow()
        self.html = response.body.decode()

    async def open(self, page: str) -> "Visitor":
        await self.load(page)
        await self.connect(self.kernel)
        return self

    def _script(self, name: str) -> Any:
        found = re.search(rf'<script id="{name}"[^>]*>(.*?)</script>', self.html, re.DOTALL)
        return found and json.loads(found[1])

    @property
    def kernel(self) -> str:
        ours = self._script("sb-config")
        return ours["kernel"] if ours else self._script("jupyter-config-data")["kernelId"]

    @property
    def widgets(self) -> list[dict[str, Any]]:
        return self._script("sb-config")["widgets"]

    async def connect(self, kernel: str, **headers: str) -> None:
        address = f"ws{self.home[4:]}api/kernels/{kernel}/channels?session_id={uuid.uuid4()}"
        request = HTTPRequest(
            address, headers={**self.headers, **headers}, request_timeout=PATIENCE_SECONDS
        )
        self.socket = await websocket_connect(request, subprotocols=[PROTOCOL])
        self.socket.protocol.set_nodelay(True)

    def send(self, kind: str, content: Any, channel: str = "shell", **metadata: Any) -> str:
        """Returns the message's identity, which replies name as their parent."""
        identity = uuid.uuid4().hex
        header = {"msg_id": identity, "msg_type": kind, "session": "visitor", "version": "5.3"}
        parts: Sequence[bytes] = [json.dumps(p).encode() for p in (header, {}, metadata, content)]
        self.socket.write_message(serialize_msg_to_ws_v1(parts, channel), binary=True)
        return identity

    def tell(self, comm: str, **data: Any) -> str:
        return self.send("comm_msg", {"comm_id": comm, "data": data})

    async def receive(self) -> Message:
        raw = await self.socket.read_message()
        if raw is None:
            raise ConnectionError(f"closed with code {self.socket.close_code}")
        header, parent, _, content = map(json.loads, deserialize_msg_from_ws_v1(raw)[1][:4])
        return Message(header["msg_type"], parent.get("msg_id"), content)

    async def comm_data(self, method: str) -> dict[str, Any]:
        """The next widget message of one method."""
        while True:
            message = await self.receive()
            if message.kind == "comm_msg" and message.content["data"]["method"] == method:
                return message.content["data"]

    async def stock_widgets(self) -> dict[str, dict[str, Any]]:
        """Each widget's state, asked for as Voila's own front end does."""
        comm = uuid.uuid4().hex
        opening = {"comm_id": comm, "target_name": "jupyter.widget.control", "data": {}}
        self.send("comm_open", opening, version="1.0.0")
        self.tell(comm, method="request_states")
        states = (await self.comm_data("update_states"))["states"]
        return {name: about["state"] for name, about in states.items()}

    def close(self) -> None:
        if self.socket:
            self.socket.close(1001)
