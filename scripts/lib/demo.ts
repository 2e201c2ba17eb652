import { readFile } from 'node:fs/promises';
import { bundleToText } from '../build/bundle.ts';
import { type Listening, servePages } from './http.ts';
import { inRoot } from './paths.ts';

/** Serves www/ with the built script. `ai` becomes the host's AI settings. */
export async function serveDemo(ai: object, port?: number): Promise<Listening> {
  const files = {
    '/': await readFile(inRoot('www/index.html')),
    '/style.css': await readFile(inRoot('www/style.css')),
    '/main.js': await bundleToText('www/main.ts', { format: 'esm' }),
    '/snappy-brain.js': await readFile(inRoot('dist/snappy-brain.js')),
    '/server.json': JSON.stringify(ai),
  };
  return servePages({ files, port });
}
