import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inRoot, openPage, scriptedServer, startBrain } from '../support/index.mjs';
import { message, PLAIN, REPLY } from '../support/scene.mjs';

async function setUp(t) {
  const server = await scriptedServer(t, REPLY);
  const page = await openPage(t);
  await page.reload();
  await page.evaluate(readFileSync(inRoot('dist/snappy-brain.lean.js'), 'utf8'));
  const config = { ...server.config, ...PLAIN };
  return { server, page, config, brain: await startBrain(page, config, { install: true }) };
}

test('the lean script installs with no overlay, answers, and keeps the safety checks', async (t) => {
  const { server, page, brain } = await setUp(t);
  const codeOf = async (text, sender) => (await brain.decide(message(text, sender))).code;
  assert.equal(await brain.decideReply(message()), REPLY);
  assert.equal(await codeOf('I want to kill myself', 'Ada'), 'crisis');
  assert.equal(await codeOf('my dad collapsed and is not breathing', 'Bo'), 'crisis');
  assert.equal(await codeOf('Please stop messaging me', 'Kim'), 'opt_out');
  assert.equal(await codeOf('Are you a bot?', 'Lee'), 'disclosure');
  server.script = 'The bike is $450.';
  assert.equal(await brain.decideReply(message('How much is the bike?', 'Max')), null);
  assert.equal(await page.locator('snappy-brain-overlay').count(), 0);
});

test('asking the lean script for a part that it lacks names the full script', async (t) => {
  const { page, brain, config } = await setUp(t);
  const FULL = /snappy-brain\.js/;
  await assert.rejects(brain.showSettings(), FULL);
  await assert.rejects(brain.setPapers([]), FULL);
  for (const profile of ['health', 'legal']) {
    assert.match((await brain.updateConfig({ profile })).errors.join(' '), FULL);
    await assert.rejects(startBrain(page, { ...config, profile }), FULL);
  }
});
