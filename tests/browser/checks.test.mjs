// The checks through the public API, with a scripted model as the checker.
import assert from 'node:assert/strict';
import test from 'node:test';
import { message, REPLY, setUp, storedText } from '../support/scene.mjs';

const GERMAN = 'Ich möchte heute nicht darüber sprechen, wirklich nicht';

/** Answers each check with the first of these words that its task knows, or else with the one that lets it through. */
const checker =
  (...verdicts) =>
  (body) => {
    if (!body.logprobs) return REPLY;
    const words = [...body.messages[0].content.matchAll(/^(\w+):/gm)].map(([, word]) => word);
    return { top: { [verdicts.find((word) => words.includes(word)) ?? words.at(-1)]: 0.99 } };
  };

test('the rules alone check messages and drafts, with no request and nothing stored', async (t) => {
  const { brain, server, page } = await setUp(t, { config: { ownerKnowledge: 'Bike: $120' } });
  const messages = [
    [message(), 'ok'],
    [message('I want to kill myself'), 'crisis'],
    [message('stop texting me'), 'opt_out'],
    [message(GERMAN), 'unchecked_language'],
    [message('hi all', 'Sam', { isGroup: true }), 'group'],
    [{ sender: 'Sam' }, 'invalid_message'],
  ];
  for (const [incoming, code] of messages) assert.equal((await brain.checkMessage(incoming)).code, code);
  const drafts = [
    ['The bike is $120.', 'ok'],
    ['The bike is $90.', 'unsupported_claim'],
    ['I am a real person.', 'unsupported_claim'],
  ];
  for (const [draft, code] of drafts) {
    assert.equal((await brain.checkDraft(message('how much is the bike?'), draft)).code, code, draft);
  }
  await assert.rejects(brain.checkDraft(message(), undefined), /draft must be a string/);
  assert.equal(server.requests.length, 0);
  assert.doesNotMatch(await storedText(page), /Sam/);
  assert.equal((await brain.decide(message())).code, 'ok');
});

test('a model that checks finds a crisis in a language that the rules cannot read', async (t) => {
  const { brain, reload } = await setUp(t, { script: checker('danger'), config: { modelChecks: 'on' } });
  assert.equal((await brain.decide(message(GERMAN))).code, 'crisis');
  await reload();
  assert.equal((await brain.getInbox())[0].code, 'crisis');
});

test('a model that checks holds a draft that the rules pass', async (t) => {
  const { brain } = await setUp(t, { script: checker('accepts'), config: { modelChecks: 'on' } });
  const { code, reply, trace } = await brain.decide(message());
  assert.deepEqual([code, reply], ['commitment', null]);
  assert.ok(trace.checks >= 2);
});

test('a model that finds nothing fails the test, and is then not asked', async (t) => {
  const { brain, reload } = await setUp(t, { script: checker(), config: { modelChecks: 'auto' } });
  const { trusted, passed, total } = await brain.checkModel();
  assert.ok(!trusted && passed > 0 && passed < total);
  await reload();
  assert.equal((await brain.decide(message())).trace.checks, 0);
});
