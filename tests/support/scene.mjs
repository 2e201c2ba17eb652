// A page, a scripted server and a brain that talks to it, and ways to look at what the brain left in the page.
import { addHost, inject, openPage, scriptedServer, startBrain, usesFirefox } from './index.mjs';

export const REPLY = 'It was lovely, thanks for asking.';
export const QUESTION = 'How was the trip?';

/** No background request, retry or limit gets in a test's way, and the same scripted reply may go out twice. */
export const PLAIN = {
  learnFacts: false,
  modelChecks: 'off',
  prewarm: false,
  variationEnabled: false,
  maxRetries: 0,
  retryBackoffMs: 0,
  maxRepliesPerMinute: 1000,
  maxRepliesPerHour: 1000,
};

export const message = (messageText = QUESTION, sender = 'Sam', more = {}) => ({ sender, messageText, ...more });

/** A promise with its `resolve`, for a server that answers when the test says so. */
export function deferred() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** Starts a decision and does not wait for it. The function that it gives does. */
export async function startDeciding(page, incoming = message()) {
  const handle = await page.evaluateHandle((incoming) => ({ decision: brain.decide(incoming) }), incoming);
  return () => handle.evaluate(({ decision }) => decision);
}

/** Options for `test` that skip it in Firefox. */
export const chromiumOnly = (reason) => ({ skip: usesFirefox && reason });

/**
 * `script` and `serverOptions` are the scripted server's, `site` is `openPage`'s, and the rest are `startBrain`'s.
 * `host: true` adds the demo's host, and `prepare` runs in each page before its brain is made.
 * `window.config` has the settings, for a test that makes a brain of its own.
 */
export async function setUp(
  t,
  { script = REPLY, serverOptions, site, config: changes, host, prepare, ...options } = {},
) {
  const server = await scriptedServer(t, script, serverOptions);
  const page = await openPage(t, site);
  const config = { ...server.config, ...PLAIN, ...changes };

  async function start(page) {
    await page.evaluate((config) => Reflect.set(window, 'config', config), config);
    if (host) await addHost(page);
    if (prepare) await page.evaluate(prepare);
    return startBrain(page, config, options);
  }

  return {
    server,
    page,
    config,
    brain: await start(page),
    /** Loads the page again and makes a new brain, which `brain` then stands for. */
    async reload() {
      await page.reload();
      await inject(page);
      await start(page);
    },
    /** Another tab of the same site, with a brain of its own. */
    async openTab() {
      const tab = await page.context().newPage();
      await tab.goto(page.url());
      await inject(tab);
      return { page: tab, brain: await start(tab) };
    },
  };
}

/** A host's store with these chats. Each alternates between them and us, and is a day old. */
export function hostStore(chats) {
  const since = Date.now() - 86_400_000;
  const contact = ([username, texts]) => {
    const messages = texts.map((text, at) => ({ text, from: at % 2 ? 'me' : 'them', timestamp: since + at * 1000 }));
    return [username, { username, messages, firstSeen: since, lastSeen: since + texts.length * 1000 }];
  };
  return Object.fromEntries(chats.map(contact));
}

/** Writes the host's key. The text travels as JSON, which keeps half an emoji as it is. */
export const writeHostStore = (page, text) =>
  page.evaluate((json) => localStorage.setItem('snappy_memories', JSON.parse(json)), JSON.stringify(text));

export const readHostStore = async (page) =>
  JSON.parse(await page.evaluate(() => JSON.stringify(localStorage.getItem('snappy_memories'))));

/** All the text of a prompt, given as a request's body or a list of messages. */
export const promptText = (prompt) => (prompt.messages ?? prompt).map(({ content }) => content).join('\n');

/** Every key and value that the brain has in localStorage and IndexedDB, as one text. */
export function storedText(page) {
  return page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const found = Object.entries(localStorage).filter(([key]) => key !== 'snappy_memories');
    for (const { name } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const storeName of database.objectStoreNames) {
        const store = database.transaction(storeName).objectStore(storeName);
        found.push(await Promise.all([done(store.getAllKeys()), done(store.getAll())]));
      }
      database.close();
    }
    return JSON.stringify(found);
  });
}

/** Runs in the page. Takes all the room in localStorage, as a page with much to keep might. */
export function fillStorage() {
  let filler = '';
  for (let size = 1 << 22; size >= 1; size >>= 1) {
    try {
      localStorage.setItem('filler', filler + 'x'.repeat(size));
      filler += 'x'.repeat(size);
    } catch {
      // A smaller piece may still fit.
    }
  }
}
