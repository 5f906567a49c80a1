// A real OpenID Connect provider on loopback, at which any name signs in with no password.
// It prints its issuer, reads the client's registration as one line of JSON, and prints "ready".
// Its own pages load a font from the internet, so both are replaced.
import { generateKeyPairSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

// The package is installed in the working directory, and not beside this file.
const installed = createRequire(`${process.cwd()}/`).resolve("oidc-provider");
const { default: Provider } = await import(pathToFileURL(installed));

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;
const input = createInterface({ input: process.stdin }).on("close", () => process.exit());
console.log(issuer);
const client = JSON.parse((await once(input, "line"))[0]);

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const provider = new Provider(issuer, {
  clients: [client],
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  cookies: { keys: [randomBytes(32).toString("hex")] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
  findAccount: (context, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
  renderError: (context, error) => { context.body = error; },
});

async function signIn(request, response) {
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    response.end('<form method="post"><label>Name <input name="name"></label><button>Go</button></form>');
    return;
  }
  const accountId = new URLSearchParams(await text(request)).get("name");
  const grant = new provider.Grant({ accountId, clientId: client.client_id });
  grant.addOIDCScope("openid");
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
}

const answer = provider.callback();
server.on("request", (request, response) =>
  (request.url.startsWith("/interaction/") ? signIn : answer)(request, response));
console.log("ready");
