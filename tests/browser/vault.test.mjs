import assert from 'node:assert/strict';
import { test } from 'node:test';
import { message, promptText, REPLY, setUp, storedText } from '../support/scene.mjs';

const script = (body) => (body.response_format ? '{"facts":[{"key":"condition","value":"epilepsy"}]}' : REPLY);

test('a fact stated while locked is learned after unlocking, and leaves prompts with the lock', async (t) => {
  const { brain, page, reload } = await setUp(t, { script, config: { learnFacts: true, profile: 'health' } });
  const prompt = async () => promptText(await brain.previewContext(message('Can I go swimming?')));
  await brain.unlock('correct horse');
  await brain.lock();
  await brain.decide(message('I have epilepsy'));
  await page.waitForFunction(() => brain.getStatus().warnings.some((warning) => warning.includes('until you unlock')));
  await reload();
  await brain.unlock('correct horse');
  await page.waitForFunction(() => brain.getFactCount('Sam') > 0);
  assert.match(await prompt(), /I have epilepsy/);

  await brain.lock();
  assert.doesNotMatch(await prompt(), /epilepsy/);
  assert.doesNotMatch(await storedText(page), /(?<!I have )epilepsy/);
  assert.equal(await brain.resetPassphrase(), 1);
  assert.doesNotMatch(await prompt(), /epilepsy/);
});
