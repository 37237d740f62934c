import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { messageOf } from "../../../runtime/fault.ts";
import { fileError } from "../../system/read.ts";
import { siteFile, siteFiles } from "./site.ts";

export const HOST = "127.0.0.1";

/** Another site can point its own name at this address, and would then read the user's policy. */
const OWN_NAMES = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

/** The worker runs the code that it generates, and can connect to nothing. */
const WORKER_POLICY = "default-src 'none'; script-src 'self' 'unsafe-eval'";

function respond({ method, url = "", headers }: IncomingMessage, response: ServerResponse, policy?: string): void {
  const name = url.replace(/^\/|\?.*/gs, "") || "index.html";
  const send = (status: number, body: string, type = "text/plain"): void => {
    response.writeHead(status, {
      "Content-Type": `${type}; charset=utf-8`,
      "Content-Security-Policy": name === "worker.js" ? WORKER_POLICY : "frame-ancestors 'none'",
      "Cross-Origin-Resource-Policy": "same-origin",
      "X-Content-Type-Options": "nosniff",
      "Cache-Control": "no-store",
    });
    response.end(body);
  };
  try {
    if (!OWN_NAMES.test(headers.host ?? "")) send(403, `Open the playground at ${HOST} or localhost`);
    else if (method !== "GET" && method !== "HEAD") send(405, "The playground only serves files");
    else if (!siteFiles(policy).has(name)) send(404, "No such file");
    else send(200, siteFile(name, policy), siteFiles(policy).get(name));
  } catch (error) {
    send(500, messageOf(error));
  }
}

export async function servePlayground(port: number, policy: string | undefined): Promise<Server> {
  const server = createServer((request, response) => respond(request, response, policy));
  await once(server.listen(port, HOST), "listening").catch((error) => {
    throw fileError("listen on", `${HOST}:${port}`, error);
  });
  return server;
}
