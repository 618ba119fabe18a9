// The official TypeScript MCP client signs in to SpecR with OAuth, calls a tool and renews its token.
// `python -m checks.typescript_client` installs the client, starts a server and runs this.
import assert from "node:assert/strict";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const address = new URL(process.env.MCP_ADDRESS);
const redirectUrl = `${address.origin}/callback`;
const saved = {};

// Stands in for a person who is logged in to admin and presses Allow. The redirect is read, not followed.
async function allow(consentUrl) {
  const session = process.env.SESSION_COOKIE;
  const page = await fetch(consentUrl, { headers: { cookie: session } });
  const csrfmiddlewaretoken = (await page.text()).match(/name="csrfmiddlewaretoken" value="(\w+)"/)[1];
  const cookie = [session, ...page.headers.getSetCookie().map((each) => each.split(";")[0])].join("; ");
  const body = new URLSearchParams({ csrfmiddlewaretoken, allow: "yes" });
  const answer = await fetch(consentUrl, { method: "POST", headers: { cookie }, body, redirect: "manual" });
  saved.code = new URL(answer.headers.get("location")).searchParams.get("code");
}

const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "TypeScript", redirect_uris: [redirectUrl] },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => void (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  redirectToAuthorization: allow,
};
const newTransport = () => new StreamableHTTPClientTransport(address, { authProvider });
const client = new Client({ name: "check", version: "1" });

const first = newTransport();
await assert.rejects(client.connect(first), UnauthorizedError);
await first.finishAuth(saved.code);
await client.connect(newTransport());

// Once it has listed the tools, the client holds each result to the tool's output schema.
const { tools } = await client.listTools();
const found = await client.callTool({ name: "search_library", arguments: { query: "sealant warranty", brief: true } });
const [hit] = found.structuredContent.data;
assert.equal(hit.specSection, "07 92 00");

const { refresh_token: spent } = saved.tokens;
saved.tokens.access_token = "expired";
assert.equal((await client.callTool({ name: "list_libraries" })).isError, false);
assert.notEqual(saved.tokens.refresh_token, spent);
await client.close();
console.log(`${address}: signed in, listed ${tools.length} tools, found ${hit.specSection} ${hit.label} and renewed the token.`);
