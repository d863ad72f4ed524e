"""Usage: check_schemas.py BINARY CALLS_FILE SCHEMA_FOLDER

Uses every method in every revision, and validates each message from the server against that revision's schema.
"""

import json
import signal
import subprocess
import sys
from pathlib import Path

from jsonschema.validators import validator_for

REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"]
STATELESS = REVISIONS[-1]
SLOW_QUERY = (
    "SELECT COUNT(*) FROM pharma.drugs a JOIN pharma.sales_order_items b "
    "WHERE CONCAT(REPEAT('a', 100000), a.id, b.drug_id) LIKE '%aaaaaaaaaaaaaaaab%'"
)


class Conversation:
    def __init__(self, server, revision, schema):
        self.server = server
        self.revision = revision
        self.schema = schema
        self.last_id = 0
        self.checked = 0

    def validate(self, value, type_name):
        section = "$defs" if "$defs" in self.schema else "definitions"
        validator_for(self.schema)({**self.schema, "$ref": f"#/{section}/{type_name}"}).validate(value)

    def send(self, message):
        print(json.dumps(message), file=self.server.stdin, flush=True)

    def read(self):
        message = json.loads(self.server.stdout.readline())
        self.validate(message, "JSONRPCMessage")
        self.checked += 1
        return message

    def request(self, method, params=None, meta=None):
        self.last_id += 1
        meta = dict(meta or {})
        if self.revision == STATELESS:
            meta.setdefault("io.modelcontextprotocol/protocolVersion", self.revision)
            meta["io.modelcontextprotocol/clientCapabilities"] = {}
        return {"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": {**(params or {}), "_meta": meta}}

    def ask(self, method, type_name, params=None):
        self.send(self.request(method, params))
        while "id" not in (reply := self.read()):
            pass
        assert reply["id"] == self.last_id and "result" in reply, reply
        self.validate(reply["result"], type_name)
        return reply["result"]

    def expect_error(self, code, method, params=None, meta=None):
        self.send(self.request(method, params, meta))
        reply = self.read()
        assert reply["error"]["code"] == code, reply
        return reply


def check_start(talk):
    if talk.revision == STATELESS:
        talk.ask("server/discover", "DiscoverResult")
        reply = talk.expect_error(-32022, "tools/list", meta={"io.modelcontextprotocol/protocolVersion": "2031-01-01"})
        talk.validate(reply, "UnsupportedProtocolVersionError")
        return
    hello = {"protocolVersion": talk.revision, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    assert talk.ask("initialize", "InitializeResult", hello)["protocolVersion"] == talk.revision
    talk.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
    talk.ask("ping", "EmptyResult")
    if talk.revision == "2025-03-26":
        talk.send([talk.request("ping"), talk.request("tools/list")])
        assert len(talk.read()) == 2


def check_features(talk, calls):
    talk.ask("tools/list", "ListToolsResult")
    for call in calls:
        talk.ask("tools/call", "CallToolResult", {"name": call["name"], "arguments": call["arguments"]})
    talk.ask("resources/templates/list", "ListResourceTemplatesResult")
    resources = talk.ask("resources/list", "ListResourcesResult")["resources"]
    talk.ask("resources/read", "ReadResourceResult", {"uri": resources[0]["uri"]})
    for prompt in talk.ask("prompts/list", "ListPromptsResult")["prompts"]:
        arguments = {argument["name"]: "drugs" for argument in prompt["arguments"]}
        talk.ask("prompts/get", "GetPromptResult", {"name": prompt["name"], "arguments": arguments})
    talk.expect_error(-32601, "no/such/method")
    talk.expect_error(-32602, "tools/call", {"name": "no_such_tool"})
    talk.expect_error(-32602 if talk.revision == STATELESS else -32002, "resources/read", {"uri": "no://such"})


def check_progress(talk):
    call = {"name": "execute_readonly_sql", "arguments": {"sql": SLOW_QUERY}}
    talk.send(talk.request("tools/call", call, {"progressToken": 0}))
    talk.validate(talk.read(), "ProgressNotification")
    talk.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": talk.last_id}})
    talk.ask("tools/list", "ListToolsResult")


def check_subscription(talk):
    talk.send(talk.request("subscriptions/listen", {"notifications": {"toolsListChanged": True}}))
    talk.validate(talk.read(), "SubscriptionsAcknowledgedNotification")
    talk.server.stdin.close()
    talk.validate(talk.read()["result"], "SubscriptionsListenResult")


def main(binary, calls_file, schema_folder):
    signal.alarm(300)
    calls = json.loads(Path(calls_file).read_bytes())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    # One process serves all five, since each handshake replaces the last and the demo is slow to start.
    with subprocess.Popen([binary, "demo", "--serve"], **pipes) as server:
        for revision in REVISIONS:
            talk = Conversation(server, revision, json.loads(Path(schema_folder, f"{revision}.json").read_bytes()))
            check_start(talk)
            check_features(talk, calls)
            check_progress(talk)
            if revision == STATELESS:
                check_subscription(talk)
            print(f"passed: {talk.checked} messages fit the schema of {revision}")
    assert server.returncode == 0


if __name__ == "__main__":
    main(*sys.argv[1:])
