"""The least MCP client that the benchmarks need: one server on stdio, one call at a time."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any


class Client:
    def __init__(self, to_server: IO[bytes], from_server: IO[bytes]) -> None:
        self._to_server = to_server
        self._from_server = from_server
        self._last_id = 0

    def send(self, message: Mapping[str, Any]) -> None:
        self._to_server.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._to_server.flush()

    def request(self, method: str, params: Mapping[str, Any]) -> Any:
        self._last_id += 1
        self.send({"id": self._last_id, "method": method, "params": params})
        for line in self._from_server:
            message = json.loads(line)
            if message.get("id") == self._last_id:
                return message["result"]
        raise ConnectionError("The server ended without replying.")

    def text(self, tool: str, **arguments: object) -> str:
        return str(self.request("tools/call", {"name": tool, "arguments": arguments})["content"][0]["text"])

    def json(self, tool: str, **arguments: object) -> Any:
        return json.loads(self.text(tool, format="json", **arguments))


@contextmanager
def connect(command: Sequence[str], **variables: str) -> Iterator[Client]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env={**os.environ, **variables}, stdin=pipe, stdout=pipe) as process:
        assert process.stdin and process.stdout
        client = Client(process.stdin, process.stdout)
        greeting = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "bench", "version": "1"},
        }
        client.request("initialize", greeting)
        client.send({"method": "notifications/initialized"})
        yield client
