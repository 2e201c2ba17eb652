// The owner answers through the public API, with real locks and storage.
import assert from 'node:assert/strict';
import test from 'node:test';
import { deferred, message, setUp, startDeciding } from '../support/scene.mjs';

const OFFER = message('would you take $40 for it?');

/** Swaps the page's brain for one whose `send` notes each text in localStorage, which all tabs share. */
const giveSend = (page) =>
  page.evaluate(async () => {
    brain.destroy();
    const send = async (userId, text) => {
      if (text === 'fail') throw new Error('The messenger is offline.');
      localStorage.setItem(`sent ${crypto.randomUUID()}`, `${userId}: ${text}`);
    };
    window.brain = await SnappyBrain.create({ config, send });
  });

const sent = (page) =>
  page.evaluate(() => Object.entries(localStorage).flatMap(([key, text]) => (key.startsWith('sent ') ? [text] : [])));

test('an answer from two tabs at once is sent once, and can be remembered', async (t) => {
  const { brain, page, openTab } = await setUp(t);
  await brain.decide(OFFER);
  const [{ id }] = await brain.getInbox();
  const other = await openTab();
  await Promise.all([page, other.page].map(giveSend));
  const answers = [brain, other.brain].map((tab) => tab.answer(id, 'The lowest is $45', { remember: true }));
  const results = await Promise.allSettled(answers);
  assert.equal(results.filter(({ value }) => value?.delivered).length, 1);
  await page.waitForFunction(() => brain.getInbox().length === 0);
  assert.deepEqual(await sent(page), ['Sam: The lowest is $45']);
  assert.equal((await brain.getConfig()).ownerKnowledge, 'The lowest is $45');
  assert.equal((await brain.decide(message())).code, 'owner_active');
});

test('a send that throws leaves the item, with the cause', async (t) => {
  const { brain, page } = await setUp(t);
  await giveSend(page);
  await brain.decide(OFFER);
  const [{ id }] = await brain.getInbox();
  assert.deepEqual(await brain.answer(id, 'fail'), { delivered: false, text: 'fail' });
  assert.match((await brain.getInbox())[0].detail, /messenger is offline/);
  await assert.rejects(brain.answer(id, ' '), /no text/);
  await assert.rejects(brain.answer(id + 1, 'Hello'), /no item/);
});

test('a message whose page closed in mid-reply is in the inbox after the reload', async (t) => {
  const asked = deferred();
  const script = () => {
    asked.resolve();
    return deferred().promise;
  };
  const { brain, page, reload } = await setUp(t, { script });
  await startDeciding(page);
  await asked.promise;
  await page.waitForTimeout(200);
  await reload();
  const items = await brain.getInbox();
  assert.deepEqual(
    items.map((item) => [item.code, item.message]),
    [['cancelled', message().messageText]],
  );
});
