import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { fillStorage, message, promptText, REPLY, setUp, storedText } from '../support/scene.mjs';

const { bundleToText } = await import('../../scripts/build/bundle.ts');

const fixture = async (name) => JSON.parse(await readFile(new URL(`../fixtures/storage/${name}`, import.meta.url)));
const RELEASED = await fixture('released-fa1285a.json');
const RELEASED_LATER = await fixture('released-c448fdf.json');
const DOG = 'My beagle is called Biscuit';
const codeOf = async (brain, sender) => (await brain.decide(message(undefined, sender))).code;

/** Runs in the page. It leaves what the release left, as if long ago. */
async function plantRelease({ localStorage: items, indexedDB: databases }) {
  brain.destroy();
  for (const [key, value] of Object.entries(items)) localStorage.setItem(key, value.replace(/"at":\d+/, '"at":1'));
  for (const { name, store, entries } of [databases].flat()) {
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(store);
    await new Promise((resolve) => request.addEventListener('success', resolve));
    const transaction = request.result.transaction(store, 'readwrite');
    for (const [key, value] of entries) transaction.objectStore(store).put(value, key);
    await new Promise((resolve) => transaction.addEventListener('complete', resolve));
  }
}

/** Checks that the brain has all that the release exported, and that its passphrase opens the facts. */
async function assertWhole(brain, release) {
  const [was, is] = [release.exported, await brain.exportData()].map((file) => JSON.parse(file));
  assert.deepEqual([is.settings, is.records], [was.settings, was.records ?? is.records]);
  for (const { id, messages, records } of was.contacts) {
    const moved = is.contacts.find((contact) => contact.id === id);
    assert.deepEqual(moved.messages, messages, id);
    for (const [kind, data] of Object.entries(records))
      assert.deepEqual(moved.records[kind] ?? [], data, `${id} ${kind}`);
  }
  assert.deepEqual([(await brain.getInbox()).length, await codeOf(brain, 'Ex 🌸')], [2, 'muted']);
  await brain.unlock(release.passphrase);
  assert.ok((await brain.getFacts('Sam')).every(({ value }) => value));
  assert.deepEqual((await brain.getStatus()).warnings, []);
}

test('all that release fa1285a stored opens whole, and leaves localStorage', async (t) => {
  const { brain, page, reload } = await setUp(t);
  await page.evaluate(plantRelease, RELEASED);
  await reload();
  await page.waitForFunction(() => !Object.keys(localStorage).some((key) => /:(notes|facts|chat|standing):/.test(key)));
  await reload();
  await assertWhole(brain, RELEASED);
});

test('all that release c448fdf stored opens whole, with its journal and its second account', async (t) => {
  const { brain, page, reload } = await setUp(t);
  await page.evaluate(plantRelease, RELEASED_LATER);
  await reload();
  await assertWhole(brain, RELEASED_LATER);
  assert.equal(await codeOf(brain, 'Nat'), 'muted');
  const work = await page.evaluate(async () => {
    const work = await SnappyBrain.create({ account: 'work' });
    return [work.getUserMemory('Sam').notes, (await work.recall('Sam', 'atrium', 1))[0].text];
  });
  assert.deepEqual(work, ['the other Sam', 'we moved the stand-up to the atrium']);
});

test('a code that a release archived is deleted, and the rest of its chat stays', async (t) => {
  const { brain, page, reload } = await setUp(t);
  const entries = [['head:Bank', '1 7 0 1000\nt 1000 "Your verification code is 482913"\nT 2000 "hello"\n']];
  await page.evaluate(plantRelease, {
    localStorage: {},
    indexedDB: { name: 'snappy_brain', store: 'archive', entries },
  });
  await reload();
  while (/482913/.test(await storedText(page))) await page.waitForTimeout(50);
  const [{ messages }] = JSON.parse(await brain.exportData()).contacts;
  assert.deepEqual(
    messages.map(({ text }) => text),
    ['Your verification code is ••••••', 'hello'],
  );
});

test('with localStorage full, an opt-out, a crisis and notes outlast a reload', async (t) => {
  const { brain, reload } = await setUp(t, { prepare: fillStorage });
  await brain.decide(message('Stop messaging me', 'Bo'));
  await brain.decide(message('I want to kill myself', 'Ann'));
  await brain.setUserMemory('Sam', { notes: 'Likes tea' });
  await reload();
  assert.deepEqual((await brain.getInbox()).map(({ code }) => code).sort(), ['crisis', 'opt_out']);
  assert.deepEqual([await codeOf(brain, 'Bo'), (await brain.getUserMemory('Sam')).notes], ['muted', 'Likes tea']);
});

test('the off switch holds when the page clears localStorage and leaves in the same task', async (t) => {
  const { brain, page, reload } = await setUp(t);
  const left = page.waitForEvent('load');
  await page.evaluate(() => {
    brain.setEnabled(false);
    localStorage.clear();
    location.reload();
  });
  await left;
  await reload();
  assert.equal(await codeOf(brain, 'Sam'), 'disabled');
});

test('a flood of notes outlasts a reload that follows at once', async (t) => {
  const { brain, page, reload } = await setUp(t);
  await page.evaluate(() => {
    for (let at = 0; at < 400; at++) brain.setUserMemory(`Contact ${at}`, { notes: 'Likes tea' });
  });
  await reload();
  assert.equal((await brain.getContacts()).length, 400);
});

test('three tabs each store 20 facts on one contact', async (t) => {
  const { brain, page, openTab, reload } = await setUp(t);
  const pages = [page, (await openTab()).page, (await openTab()).page];
  const store = async (tab) => {
    for (let at = 0; at < 20; at++) await brain.storeFact('Sam', { key: `key_${tab}_${at}`, value: 'yes' });
  };
  await Promise.all(pages.map((page, tab) => page.evaluate(store, tab)));
  await reload();
  assert.equal(await brain.getFactCount('Sam'), 60);
});

test('a database that fails is reported, tried again, and answers nobody until it is read', async (t) => {
  const { brain, page } = await setUp(t);
  await brain.decide(message('Stop messaging me', 'Bo'));
  await brain.setUserMemory('Sam', { notes: 'Likes tea' });
  await page.evaluate(async () => {
    brain.destroy();
    const { open } = IDBFactory.prototype;
    window.repair = () => Object.assign(IDBFactory.prototype, { open }) && null;
    IDBFactory.prototype.open = () => {
      throw new DOMException('The disk is broken', 'UnknownError');
    };
    window.brain = await SnappyBrain.create({ config });
  });
  const { reply, detail } = await brain.decide(message());
  assert.deepEqual([reply, /cannot read who opted out.*disk is broken/.test(detail)], [null, true]);
  await assert.rejects(brain.forget('Sam'), /disk is broken/);
  assert.match((await brain.getStatus()).storage.error, /disk is broken/);

  await page.evaluate(() => repair());
  await page.waitForFunction(() => brain.getStatus().storage.error === null);
  assert.deepEqual([await codeOf(brain, 'Bo'), await codeOf(brain, 'Ann')], ['muted', 'ok']);
  assert.doesNotMatch(await storedText(page), /Likes tea/);
  assert.equal(typeof (await brain.getStatus()).storage.usedBytes, 'number');
});

test('another account, or another storage, finds nothing of the first', async (t) => {
  const { brain, page } = await setUp(t);
  await brain.decide(message(DOG));
  await brain.setUserMemory('Sam', { notes: 'Walks a beagle' });
  await brain.setEnabled(false);
  const found = await page.evaluate(async (incoming) => {
    const found = [];
    for (const options of [{ account: 'work' }, { storage: sessionStorage }]) {
      const other = await SnappyBrain.create({ config, ...options });
      found.push([
        await other.recall('Sam', 'beagle', 5),
        other.getUserMemory('Sam'),
        await other.decideReply(incoming),
      ]);
    }
    return found;
  }, message());
  assert.deepEqual(found, [
    [[], null, REPLY],
    [[], null, REPLY],
  ]);
});

test('after a logout nothing earlier is in a prompt, until the history is back', async (t) => {
  const { brain, page, reload } = await setUp(t, { host: true });
  const prompt = async () => promptText(await brain.previewContext(message('What is my beagle called?')));
  await brain.storeFact('Sam', { key: 'city', value: 'York' });
  for (const text of [DOG, 'How was the trip?'])
    await page.evaluate((it) => host.receive('Sam', [it], brain.findReply), text);
  await page.waitForFunction(() => brain.getStatus().storage.unsaved === 0);
  const history = await page.evaluate(() => localStorage.getItem('snappy_memories'));
  await page.evaluate(() => localStorage.clear());
  await reload();
  assert.doesNotMatch(await prompt(), /Biscuit|York/);
  await page.evaluate((history) => localStorage.setItem('snappy_memories', history), history);
  assert.match(await prompt(), /York.*Biscuit/s);
});

test('a mute covers a name with decomposed accents or styled letters', async (t) => {
  const { brain } = await setUp(t, { config: { denyList: ['Zoë', '민수'] } });
  for (const name of ['Zoe\u0308', '𝓩𝓸𝓮 ✨', '민수'.normalize('NFD')]) assert.equal(await codeOf(brain, name), 'muted');
});

const CROWD = Array.from({ length: 1200 }, (_, index) => `Contact ${index}`);

/** Runs in the page. Spoils the pages of any kind that is named, and gives the keys of the packed pages. */
async function packedPages(spoiled) {
  const done = (request) =>
    new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
  const database = await done(indexedDB.open('snappy_brain:records'));
  const store = database.transaction('records', 'readwrite').objectStore('records');
  const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
  const packed = keys.filter((_, at) => values[at] instanceof Uint8Array);
  const spoil = (key) => done(store.put(Uint8Array.of(9, 0, 0, 0, 255), key));
  await Promise.all(keys.filter((key) => key.startsWith(`${spoiled}:`)).map(spoil));
  database.close();
  return packed;
}

test('crowded pages are packed and read whole, and a damaged one is reported and kept', async (t) => {
  const { brain, page, reload } = await setUp(t);
  const notes = (id) => ({ notes: `${id} likes 茶`, facts: [], lastUpdated: 1 });
  const contacts = CROWD.map((id) => ({ id, messages: [], records: { notes: notes(id) } }));
  await brain.importData(JSON.stringify({ format: 'snappy-brain', version: 1, contacts }));
  await reload();
  const unread = () =>
    page.evaluate((ids) => ids.filter((id) => brain.getUserMemory(id)?.notes !== `${id} likes 茶`), CROWD);
  assert.deepEqual([await unread(), (await brain.getContacts()).length], [[], CROWD.length]);

  assert.ok((await page.evaluate(packedPages)).length > 50);
  await page.evaluate(packedPages, 'notes');
  await reload();
  const [lost] = await unread();
  assert.match((await brain.getStatus()).warnings.join(), /is damaged/);
  await brain.setUserMemory(lost, { notes: 'Written anew' });
  await page.waitForFunction(() => brain.getStatus().storage.unsaved === 0);
  assert.equal((await page.evaluate(packedPages)).filter((key) => key.startsWith('damaged:notes:')).length, 1);
});

test('a mute outlasts the damaged page that held it, until the owner lifts it', async (t) => {
  const { brain, page, reload } = await setUp(t);
  const [muted, neighbours] = [CROWD.slice(0, 40), CROWD.slice(40, 240)];
  const setPaused = async (ids, paused) => {
    await page.evaluate(([ids, paused]) => ids.map((id) => brain.setPaused(id, paused)), [ids, paused]);
    await page.waitForFunction(() => brain.getStatus().storage.unsaved === 0);
  };
  const assertMuted = async () => {
    for (const id of muted) assert.equal(await codeOf(brain, id), 'muted', id);
  };
  await setPaused(muted, true);
  await page.evaluate(packedPages, 'standing');
  await reload();
  await setPaused(neighbours, false);
  assert.ok((await page.evaluate(packedPages)).some((key) => key.startsWith('damaged:standing:')));
  await assertMuted();
  await reload();
  await assertMuted();
  await setPaused(muted, false);
  for (const id of muted) assert.notEqual(await codeOf(brain, id), 'muted', id);
});

/** Runs in the page. The extension's storage, over a `chrome.storage` that is slow, and full while `disk.isFull`. */
async function startOnSlowDisk({ source, config }) {
  window.disk = { items: {}, isFull: false };
  const slowly = async (change) => {
    await new Promise((resolve) => setTimeout(resolve, 100));
    if (disk.isFull) throw new Error('No space left');
    change();
  };
  const local = {
    get: async () => disk.items,
    set: (items) => slowly(() => Object.assign(disk.items, items)),
    remove: (key) => slowly(() => delete disk.items[key]),
  };
  const { openStorage } = new Function('chrome', `${source}; return bundled`)({ storage: { local } });
  window.restart = async () => SnappyBrain.create({ config, storage: await openStorage() });
  window.slow = await restart();
}

async function setUpSlowDisk(t) {
  const { brain, page } = await setUp(t);
  const source = await bundleToText('js/relay/extension/storage.ts', { globalName: 'bundled' });
  await page.evaluate(startOnSlowDisk, { source, config: await brain.getConfig() });
  return page;
}

test('with a storage that writes behind, an opt-out is on disk before its decision', async (t) => {
  const page = await setUpSlowDisk(t);
  const codes = await page.evaluate(
    async ([stop, later]) => [(await slow.decide(stop)).code, (await (await restart()).decide(later)).code],
    [message('stop messaging me'), message()],
  );
  assert.deepEqual(codes, ['opt_out', 'muted']);
});

test('a write that a storage refused at first is flushed after it is made again', async (t) => {
  const { page } = await setUp(t);
  const calls = await page.evaluate(async () => {
    const calls = [];
    let isFull = true;
    const storage = {
      getItem: (key) => sessionStorage.getItem(key),
      removeItem: (key) => sessionStorage.removeItem(key),
      key: () => null,
      setItem(key, value) {
        if (isFull && key.includes('standing')) throw new Error('No space left');
        calls.push('set');
        sessionStorage.setItem(key, value);
      },
      flush: async () => calls.push('flush'),
    };
    const own = await SnappyBrain.create({ storage });
    own.setPaused('Sam', true);
    isFull = false;
    await own.storeFact('Sam', { key: 'city', value: 'York' });
    return calls;
  });
  assert.equal(calls.at(-1), 'flush');
});

test('an opt-out that such a storage refuses is reported, and written once there is room', async (t) => {
  const page = await setUpSlowDisk(t);
  await page.evaluate('disk.isFull = true');
  const { detail } = await page.evaluate((stop) => slow.decide(stop), message('stop messaging me'));
  assert.match(detail, /not safely stored.*No space left/);
  await page.evaluate('disk.isFull = false');
  await page.waitForFunction(() => slow.getStatus().storage.error === null);
  assert.equal(await page.evaluate(async (later) => (await (await restart()).decide(later)).code, message()), 'muted');
});
