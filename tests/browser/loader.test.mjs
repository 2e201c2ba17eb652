import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { addHost, inject, inRoot, openPage, scriptedServer, startBrain } from '../support/index.mjs';

const REPLY = 'It was lovely, thanks for asking.';
const question = (sender = 'Sam') => ({ sender, messageText: 'How was the trip?' });
const overlays = (page) => page.locator('snappy-brain-overlay').count();

async function setUp(t, script = REPLY, site = {}) {
  const server = await scriptedServer(t, script);
  return { server, page: await openPage(t, site), config: { ...server.config, learnFacts: false } };
}

describe('loading', () => {
  test('the version is that of the package and of the crate', async (t) => {
    const version = await (await openPage(t)).evaluate(() => SnappyBrain.version);
    assert.equal(version, JSON.parse(readFileSync(inRoot('package.json'))).version);
    assert.ok(readFileSync(inRoot('Cargo.toml'), 'utf8').includes(`\nversion = "${version}"`));
  });

  test('a second injection keeps the first copy', async (t) => {
    const page = await openPage(t);
    const first = await page.evaluateHandle(() => SnappyBrain);
    await inject(page);
    assert.ok(await page.evaluate((first) => first === SnappyBrain, first));
  });

  test('it needs nothing of a policy but wasm and its server', async (t) => {
    const policy = "default-src 'none'; script-src 'wasm-unsafe-eval'; connect-src http://127.0.0.1:*";
    const { page, config } = await setUp(t, REPLY, { headers: { 'Content-Security-Policy': policy } });
    const brain = await startBrain(page, config);
    assert.equal(await brain.decideReply(question()), REPLY);
  });

  test('it loads in a browser that has no base64 decoder for bytes', async (t) => {
    const { page, config } = await setUp(t);
    await page.evaluate(() => delete Uint8Array.fromBase64);
    assert.equal(await (await startBrain(page, config)).decideReply(question()), REPLY);
  });

  test('a page that forbids wasm gets a rejection that says so', async (t) => {
    const page = await openPage(t, { headers: { 'Content-Security-Policy': "script-src 'self'" } });
    await assert.rejects(startBrain(page), /forbids WebAssembly.*wasm-unsafe-eval/);
  });

  test('the brain has no internal method', async (t) => {
    const page = await openPage(t);
    const names = await page.evaluate(async () => Object.keys(await SnappyBrain.create()));
    assert.ok(names.includes('decide'));
    assert.deepEqual(
      names.filter((name) => /^(_|free$|ready$|constructor$)/.test(name)),
      [],
    );
  });
});

describe('install', () => {
  test('concurrent calls, also from another copy, share one brain until it is destroyed', async (t) => {
    const files = { '/brain.mjs': readFileSync(inRoot('dist/snappy-brain.mjs')) };
    const { page, config } = await setUp(t, REPLY, { files });
    const seen = await page.evaluate(async (config) => {
      const copies = [SnappyBrain, SnappyBrain, await import('/brain.mjs')];
      const brains = await Promise.all(copies.map((copy) => copy.install({ config })));
      brains[0].destroy();
      const next = await SnappyBrain.install({ config });
      // Destroying the old one again must not take the new one's mailbox away.
      brains[0].destroy();
      return { distinct: new Set(brains).size, fresh: next !== brains[0], mailbox: '__SNAPPY_AI_REQUEST__' in window };
    }, config);
    assert.deepEqual(seen, { distinct: 1, fresh: true, mailbox: true });
    assert.equal(await overlays(page), 1);
  });

  test('a failed install names the field, and the next one works', async (t) => {
    const { page, config } = await setUp(t);
    await assert.rejects(startBrain(page, { ...config, temperature: 99 }, { install: true }), /temperature/);
    assert.equal(await overlays(page), 0);
    const brain = await startBrain(page, config, { install: true });
    assert.equal(await brain.decideReply(question()), REPLY);
  });

  test('destroy settles a pending decision, removes what was added, and leaves methods that answer', async (t) => {
    const { server, page, config } = await setUp(t, { hang: true });
    const brain = await startBrain(page, config, { install: true });
    const pending = brain.decide(question());
    const request = await server.chatRequest();
    await brain.destroy();
    assert.equal((await pending).code, 'cancelled');
    await request.closed;
    assert.equal(await overlays(page), 0);
    assert.equal(await page.evaluate(() => '__SNAPPY_AI_REQUEST__' in window), false);
    assert.equal(await brain.decideReply(question('Ada')), null);
    assert.equal((await brain.getConfig()).llmPort, server.port);
  });
});

describe('the mailbox', () => {
  test('answers a request, which reads back null', async (t) => {
    const { page, config } = await setUp(t);
    await addHost(page);
    await startBrain(page, config, { install: true });
    const seen = await page.evaluate(async () => {
      const asked = host.askMailbox('Sam', 'How was the trip?');
      return [window.__SNAPPY_AI_REQUEST__, await asked];
    });
    assert.deepEqual(seen, [null, REPLY]);
  });

  test('picks up a request that was already waiting', async (t) => {
    const { page, config } = await setUp(t);
    await addHost(page);
    const reply = await page.evaluate((config) => {
      const asked = host.askMailbox('Sam', 'How was the trip?');
      SnappyBrain.install({ config });
      return asked;
    }, config);
    assert.equal(reply, REPLY);
  });

  test("a late answer does not overwrite a newer request's", async (t) => {
    const { server, page, config } = await setUp(t, { hang: true });
    const brain = await startBrain(page, config, { install: true });
    const post = (id, content) =>
      page.evaluate((request) => Reflect.set(window, '__SNAPPY_AI_REQUEST__', request), {
        id,
        username: id,
        messages: [{ role: 'user', content }],
      });
    await post('old', 'How was the trip?');
    const request = await server.chatRequest();
    // An empty message is decided at once, without waiting for the model.
    await post('new', '');
    await page.waitForFunction(() => window.__SNAPPY_AI_RESPONSE__);
    await brain.resetConversation('old');
    await request.closed;
    assert.deepEqual(await page.evaluate(() => window.__SNAPPY_AI_RESPONSE__), { id: 'new', reply: null });
  });
});

/** After `window.sabotage = true`, the next call out of wasm throws, which unwinds the instance as a trap does. */
function allowSabotage() {
  const sabotaged =
    (call) =>
    (...args) => {
      if (!window.sabotage) return call(...args);
      window.sabotage = false;
      throw new WebAssembly.RuntimeError('sabotaged');
    };
  const mapValues = (object, map) =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(module, imports) {
      super(
        module,
        mapValues(imports, (functions) => mapValues(functions, sabotaged)),
      );
    }
  };
}

describe('a trap', () => {
  async function setUpTrap(t, script, more = {}) {
    const { server, page, config } = await setUp(t, script);
    await page.evaluate(allowSabotage);
    const brain = await startBrain(page, { ...config, ...more }, { install: true });
    // Lets the check that `install` starts come to its end, so that it is not the one that traps.
    await page.waitForFunction(() => brain.isConnected());
    return { server, page, brain, sabotage: () => page.evaluate(() => Reflect.set(window, 'sabotage', true)) };
  }

  test('in a promise callback settles every pending call, and the next message works', async (t) => {
    let release;
    const held = new Promise((resolve) => {
      release = () => resolve(REPLY);
    });
    const { server, page, brain, sabotage } = await setUpTrap(t, () => held);
    const pending = page.evaluate(
      ([first, second]) =>
        Promise.all([brain.decide(first), brain.decideReply(second), brain.findReply('Any news?', 'Kim')]),
      [question('Sam'), question('Ada')],
    );
    await server.chatRequest();
    await sabotage();
    release();
    const [{ detail, ...decision }, ...replies] = await pending;
    assert.deepEqual(decision, { outcome: 'error', reply: null, code: 'internal', trace: {} });
    assert.match(detail, /sabotaged/);
    assert.deepEqual(replies, [null, null]);
    assert.equal(await brain.decideReply(question()), REPLY);
    assert.equal(await overlays(page), 1);
  });

  test('in a timer settles the pending call', async (t) => {
    const { server, brain, sabotage } = await setUpTrap(t, () => new Promise(() => {}), { requestTimeoutMs: 5000 });
    const pending = brain.decide(question());
    await server.chatRequest();
    await sabotage();
    assert.equal((await pending).code, 'internal');
  });

  test('in a method makes it throw, reject or report a failure, as suits its kind', async (t) => {
    const { page } = await setUpTrap(t, REPLY);
    const outcomes = await page.evaluate(async () => {
      const outcomes = [];
      for (const method of ['getConfig', 'exportData', 'testConnection']) {
        brain.isEnabled();
        window.sabotage = true;
        try {
          outcomes.push(
            await brain[method]().then(
              ({ success }) => success,
              () => 'rejected',
            ),
          );
        } catch (error) {
          outcomes.push(error.message.includes('sabotaged') && 'threw');
        }
      }
      return outcomes;
    });
    assert.deepEqual(outcomes, ['threw', 'rejected', false]);
  });

  test('keeps tools and listeners, but not one that was removed, and spares other brains', async (t) => {
    const { server, page } = await setUpTrap(t, REPLY);
    const heard = await page.evaluate(
      async ([config, message]) => {
        const other = await SnappyBrain.create({ config });
        const heard = [];
        const removed = () => heard.push('removed');
        other.on('complete', () => heard.push('other'));
        brain.on('complete', () => heard.push('kept'));
        brain.on('complete', removed);
        brain.off('complete', removed);
        const parameters = { type: 'object', properties: {} };
        brain.registerTool({ name: 'get_trip', description: 'How the trip was', parameters, handler: () => 'Fine' });
        window.sabotage = true;
        await brain.decide(message);
        await other.decide({ ...message, sender: 'Ada' });
        await brain.decide(message);
        await new Promise((resolve) => setTimeout(resolve));
        return heard;
      },
      [{ ...server.config, learnFacts: false }, question()],
    );
    assert.deepEqual(heard, ['other', 'kept']);
    assert.match(JSON.stringify(server.chats.at(-1)), /get_trip/);
  });

  test('does not bring a destroyed brain back', async (t) => {
    const { server, page, brain, sabotage } = await setUpTrap(t, REPLY);
    await sabotage();
    await assert.rejects(brain.getConfig(), /sabotaged/);
    await brain.destroy();
    assert.equal(await brain.decideReply(question()), null);
    assert.deepEqual([server.chats.length, await overlays(page)], [0, 0]);
  });
});
