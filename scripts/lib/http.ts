import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';

export interface Listening {
  /** The origin, such as `http://127.0.0.1:41234`. */
  url: string;
  port: number;
  stop(): Promise<void>;
}

/** Serves on loopback only. Port 0 takes any free port. */
export async function listen(listener: RequestListener, wantedPort = 0): Promise<Listening> {
  const server = createServer(listener).listen(wantedPort, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const stop = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { url: `http://127.0.0.1:${port}`, port, stop };
}

/** A port that nothing listens on. */
export async function freePort(): Promise<number> {
  const { port, stop } = await listen(() => {});
  await stop();
  return port;
}

export interface Site {
  /** Contents by path, such as `/app.js`. `/` is a blank page unless it is given. */
  files?: Record<string, string | Uint8Array>;
  /** Sent with every file, such as a `Content-Security-Policy`. */
  headers?: Record<string, string>;
  port?: number;
}

const BLANK_PAGE =
  '<!doctype html><html lang="en"><title>Messenger</title><body><main><h1>Messenger</h1></main></html>';

const CONTENT_TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
};

/** Serves the files given and no others. */
export function servePages({ files, headers, port }: Site = {}): Promise<Listening> {
  const contents = new Map(Object.entries({ '/': BLANK_PAGE, ...files }));
  return listen((request, response) => {
    const [path = '/'] = (request.url ?? '/').split('?');
    const type = `${CONTENT_TYPES[extname(path)] ?? 'text/html'}; charset=utf-8`;
    response.writeHead(contents.has(path) ? 200 : 404, {
      'Content-Type': type,
      'Cache-Control': 'no-store',
      ...headers,
    });
    response.end(contents.get(path));
  }, port);
}
