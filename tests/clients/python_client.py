"""Usage: python_client.py BINARY CALLS_FILE"""

import asyncio
import json
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters


async def check(binary, calls, mode, revision):
    server = StdioServerParameters(command=binary, args=["demo", "--serve"], env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        assert client.protocol_version == revision, client.protocol_version
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {call["name"] for call in calls}
        for call in calls:
            result = await client.call_tool(call["name"], call["arguments"])
            text = result.content[0].text
            assert bool(result.is_error) == call.get("fails", False), text
            assert call["expect"] in text, text
            if call["arguments"].get("format") == "json":
                assert result.structured_content == json.loads(text)
        resources = (await client.list_resources()).resources
        assert (await client.read_resource(resources[0].uri)).contents[0].text
        assert (await client.list_prompts()).prompts
    print(f"passed: Python client, {revision}")


def main(binary, calls_file):
    calls = json.loads(Path(calls_file).read_text(encoding="utf-8"))
    for mode, revision in [("legacy", "2025-11-25"), ("auto", "2026-07-28")]:
        asyncio.run(asyncio.wait_for(check(binary, calls, mode, revision), timeout=120))


if __name__ == "__main__":
    main(*sys.argv[1:])
