// Usage: node typescript_client.mjs BINARY CALLS_FILE
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/stdio.js";

const [binary, callsFile] = process.argv.slice(2);
const calls = JSON.parse(readFileSync(callsFile, "utf8"));
const server = { command: binary, args: ["demo", "--serve"], env: process.env };
const identity = { name: "sqlscout-test", version: "1" };

async function checkCall(client, call) {
  const result = await client.callTool({ name: call.name, arguments: call.arguments });
  const text = result.content[0].text;
  assert.equal(result.isError ?? false, call.fails ?? false, text);
  assert.ok(text.includes(call.expect), text);
  if (call.arguments.format === "json") assert.deepEqual(result.structuredContent, JSON.parse(text));
}

async function check(label, client, transport, revision) {
  await client.connect(transport);
  try {
    if (revision) assert.equal(client.getNegotiatedProtocolVersion(), revision);
    const { tools } = await client.listTools();
    assert.deepEqual(new Set(tools.map((tool) => tool.name)), new Set(calls.map((call) => call.name)));
    await Promise.all(calls.map((call) => checkCall(client, call)));
    const { resources } = await client.listResources();
    assert.ok((await client.readResource({ uri: resources[0].uri })).contents[0].text);
    assert.ok((await client.listPrompts()).prompts.length > 0);
  } finally {
    await client.close();
  }
  console.log(`passed: TypeScript ${label}`);
}

await check("SDK 1", new ClientV1(identity), new TransportV1(server));
await check("client, handshake", new Client(identity), new StdioClientTransport(server), "2025-11-25");
const negotiating = new Client(identity, { versionNegotiation: { mode: "auto" } });
await check("client, stateless", negotiating, new StdioClientTransport(server), "2026-07-28");
