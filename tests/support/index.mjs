// All that a browser test needs. After a build, one file runs with `node --test tests/browser/NAME.test.mjs`.
//
//   const server = await scriptedServer(t, 'Hello!');
//   const page = await openPage(t);
//   const brain = await startBrain(page, server.config);
//   assert.equal(await brain.findReply('How was the trip?', 'Sam'), 'Hello!');
import 'tsx';

// Dynamic, because static imports are loaded before tsx can teach Node to read TypeScript.
export const { chromiumOptions, inject, launchBrowser, usesFirefox } = await import('../../scripts/lib/browser.ts');
export const { freePort, listen, servePages } = await import('../../scripts/lib/http.ts');
export const { inRoot } = await import('../../scripts/lib/paths.ts');
export const { addHost, openPage, sharedBrowser, startBrain } = await import('./page.mjs');
export const { delta, scriptedServer, sse } = await import('./scripted-server.mjs');
export const { findServer, modelServer, startModelServer } = await import('../../scripts/lib/model-server.ts');

/** A real llama-server or Ollama, stopped when test `t` ends. See `ServerOptions` in scripts/lib/model-server.ts. */
export async function realServer(t, options) {
  const server = await modelServer(options);
  t.after(() => server.stop());
  return server;
}
