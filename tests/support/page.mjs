import assert from 'node:assert/strict';
import { after } from 'node:test';
import { bundleToText } from '../../scripts/build/bundle.ts';
import { launchBrowser, openInjected } from '../../scripts/lib/browser.ts';
import { servePages } from '../../scripts/lib/http.ts';

let shared;
after(async () => (await shared)?.close());

/** The browser that the tests of one file share. */
export function sharedBrowser() {
  shared ??= launchBrowser();
  return shared;
}

/**
 * A page on an origin of its own, with the built script injected. Test `t` closes it, and fails if an exception or a
 * rejection went uncaught in it: a test that expects one empties `page.errors`.
 *
 * `headers`, `files` and `port` describe the site. `context` has Playwright's context options, such as `colorScheme`.
 */
export async function openPage(t, { browser, context: contextOptions, ...site } = {}) {
  const pages = await servePages(site);
  const context = await (browser ?? (await sharedBrowser())).newContext(contextOptions);
  const errors = [];
  context.on('weberror', (event) => {
    const { message } = event.error();
    // Firefox reports what a policy blocked as an error, even where the page handled it.
    const isReport = /The page’s settings blocked|^The Same Origin Policy disallows|^\(Report-Only policy\)/;
    if (!isReport.test(message)) errors.push(message);
  });
  t.after(async () => {
    await context.close();
    await pages.stop();
    // A hook that throws skips the hooks after it, so the check waits until the others have stopped their servers.
    t.after(() => assert.deepEqual(errors, [], 'uncaught in the page'));
  });
  return Object.assign(await openInjected(context, pages.url), { errors });
}

/** Defines the host's globals, and `window.host` with the exports of www/host.ts. */
export async function addHost(page, config) {
  await page.evaluate(`${await bundleToText('www/host.ts', { globalName: 'bundled' })}; window.host = bundled; null`);
  await page.evaluate((config) => host.start(config), config);
}

/**
 * Makes `window.brain` with `create`, or with `install`. Returns a proxy whose methods run in the page:
 * `await brain.decide({ sender: 'Sam', messageText: 'Hi' })`.
 */
export async function startBrain(page, config, { install = false, ...options } = {}) {
  await page.evaluate(
    async ([entry, options]) => {
      window.brain = await SnappyBrain[entry](options);
    },
    [install ? 'install' : 'create', { config, ...options }],
  );
  const remote =
    (method) =>
    (...args) =>
      page.evaluate(([method, args]) => brain[method](...args), [method, args]);
  return new Proxy({}, { get: (_, method) => (method === 'then' ? undefined : remote(method)) });
}
