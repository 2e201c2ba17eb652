import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { Failure } from './process.ts';

const MEGABYTE = 1_000_000;

function progress(name: string, totalBytes: number) {
  const { isTTY } = process.stdout;
  const step = (isTTY ? 1 : 100) * MEGABYTE;
  const total = totalBytes ? ` of ${Math.ceil(totalBytes / MEGABYTE)}` : '';
  const show = (bytes: number, end: string) =>
    process.stdout.write(`  ${name}: ${Math.ceil(bytes / MEGABYTE)}${total} MB${end}`);

  return async function* (chunks: AsyncIterable<Uint8Array>) {
    let received = 0;
    let shown = 0;
    for await (const chunk of chunks) {
      received += chunk.length;
      if (received - shown >= step) {
        shown = received;
        show(received, isTTY ? '\r' : '\n');
      }
      yield chunk;
    }
    show(received, '\n');
  };
}

/** Saves `url` as `path`, showing progress. A file that exists is complete, and is not fetched again. */
export async function download(url: string, path: string): Promise<void> {
  if (existsSync(path)) return;
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.part`;
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const showProgress = progress(basename(path), Number(response.headers.get('Content-Length')));
    await pipeline(Readable.fromWeb(response.body as ReadableStream), showProgress, createWriteStream(partial));
  } catch (error) {
    const { message, cause } = error as Error;
    throw new Failure(`Could not download ${url}: ${cause ?? message}. Run the command again to go on from this file.`);
  }
  await rename(partial, path);
}
