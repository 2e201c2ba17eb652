// What each view of the overlay shows and does.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { scriptedServer } from '../support/index.mjs';
import { clipboard, importSam, openOverlay } from '../support/overlay.mjs';
import { storedText } from '../support/scene.mjs';

test('settings', async (t) => {
  const overlay = await openOverlay(t, { serverOptions: { models: ['small', 'large'] } });
  const { page, server, brain, panel, field, button, enter, unfold, shows, rule } = overlay;
  const setting = async (key) => (await brain.getConfig())[key];

  await t.test('every one has a place, and the rare ones are folded away', async () => {
    for (const key of Object.keys(await brain.getDefaults())) {
      assert.equal(await panel.locator(`[data-key=${key}]`).count(), 1, key);
    }
    assert.equal(await field('Retries').isVisible(), false);
    await unfold('Advanced');
    assert.equal(await field('Tokens per reply').inputValue(), '150');
  });

  await t.test('a valid change is used by the next request', async () => {
    await panel.getByRole('combobox', { name: 'Model', exact: true }).selectOption('large');
    await enter('System prompt', 'Answer like a pirate.');
    await field('Avoid repetition').uncheck();
    await brain.decide({ sender: 'Sam', messageText: 'How was the trip?' });
    assert.equal(server.chats[0].model, 'large');
    assert.match(server.chats[0].messages[0].content, /like a pirate/);
    assert.equal(await setting('variationEnabled'), false);
    await button('Reset to default').click();
    await button('Yes, reset').click();
    assert.equal(await field('System prompt').inputValue(), (await brain.getDefaults()).systemPrompt);
  });

  await t.test('an error shows beside its field, and changes nothing', async () => {
    await enter('Port', '70000');
    const error = panel.locator('[data-key=llmPort]').getByRole('alert');
    assert.equal(await error.textContent(), '“Port” must be a whole number from 1 to 65535.');
    assert.equal(await field('Port').getAttribute('aria-invalid'), 'true');
    assert.equal(await setting('llmPort'), server.port);
    await enter('Port', String(server.port));
    assert.equal(await error.count(), 0);
  });

  await t.test('a number takes effect only when it is whole', async () => {
    await field('Keep messages for (days)').fill('3');
    assert.equal(await setting('retentionDays'), 0);
    await page.keyboard.type('65');
    await page.keyboard.press('Enter');
    assert.equal(await setting('retentionDays'), 365);
  });

  await t.test('hours and names', async () => {
    await enter('Active hours', '09:00');
    await enter('Until', '17:30');
    assert.deepEqual(await setting('activeHours'), { start: '09:00', end: '17:30' });
    await button('Unset').click();
    assert.equal(await setting('activeHours'), null);
    await enter('Never answer', '"Smith, Jo"\n\n 小明 ');
    assert.deepEqual(await setting('denyList'), ['Smith, Jo', '小明']);
  });

  await t.test('a RegExp rule survives edits, and text between slashes stays text', async () => {
    const rules = [
      { match: /a\/b|price/iu, reply: 'Ten.', priority: 2 },
      { match: '/help/', reply: 'Ask away.', caseSensitive: true },
    ];
    await brain.updateConfig({ replyRules: rules });
    for (const [place, word] of ['price', 'help'].entries()) {
      rules[place].reply += ' Thanks!';
      await rule(word).getByLabel('Reply').fill(rules[place].reply);
      await rule(word).getByRole('button', { name: 'Save rule' }).click();
    }
    assert.deepEqual(await setting('replyRules'), rules);

    await unfold('New rule');
    await rule('new').getByLabel('When a message has').fill('/(/');
    await rule('new').getByLabel('Read as').selectOption('RegExp');
    await rule('new').getByLabel('Reply').fill('Hello.');
    await button('Add rule').click();
    await shows('Write a valid RegExp');
    await rule('new').getByLabel('When a message has').fill('/^hi/i');
    await page.keyboard.press('Enter');
    await rule('price').getByRole('button', { name: 'Delete rule' }).click();
    await button('Yes, delete').click();
    assert.deepEqual(await setting('replyRules'), [rules[1], { match: /^hi/i, reply: 'Hello.' }]);
  });

  await t.test('Find server offers what it found, and uses it', async () => {
    const other = await scriptedServer(t, 'Hi', { models: ['large', 'other'] });
    await page.locator('snappy-brain-overlay').evaluate((it, port) => it.setAttribute('data-ports', port), other.port);
    await button('Find server').click();
    await button(`Use port ${other.port}`).click();
    await other.chatRequest();
    assert.equal(await setting('llmPort'), other.port);
    // The result of the test moves the buttons, so a click must not race it.
    await shows('Connected');
    await other.stop();
    await button('Find server').click();
    await shows('No model server answered');
  });
});

test('a fix is ready to copy, and a damaged record is reported', async (t) => {
  const prepare = () => localStorage.setItem('snappy_brain:notes:Sam', '{"broken');
  const options = { serverOptions: { cors: false }, prepare, ...clipboard };
  const { page, brain, button, shows } = await openOverlay(t, options);
  const { fix } = await brain.testConnection();
  await button('Copy fix').click();
  await shows('Copied.');
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), fix);

  await brain.getUserMemory('Sam');
  await shows((await brain.getStatus()).warnings[0]);
});

test('a contact', async (t) => {
  const { brain, panel, view, contact, field, button, unfold, shows } = await openOverlay(t);
  await importSam(brain);
  await brain.setUserMemory('Priya', { notes: 'Wants the bike.' });
  await view('Contacts');
  await shows('Priya');
  await field('Find a contact').fill('sa');
  assert.deepEqual(await panel.locator('.contact').allTextContents(), ['Sam']);
  await contact('Sam');

  await t.test('notes, facts and the summary are edited', async () => {
    assert.equal(await field('Notes').inputValue(), 'Met at the climbing gym.');
    await field('Facts, one on each line').fill('Vegan\nHas a van');
    await button('Save notes and facts').click();
    assert.deepEqual((await brain.getUserMemory('Sam')).facts, ['Vegan', 'Has a van']);
    await unfold('Summary');
    await field('Summary of older messages').fill('They planned a trip.');
    await button('Save summary').click();
    assert.equal(await brain.getSummary('Sam'), 'They planned a trip.');
  });

  await t.test('a learned fact shows its quote and past, and is corrected or deleted', async () => {
    const city = panel.locator('form', { hasText: 'city' });
    assert.match(await city.textContent(), /I moved to Leeds.*Earlier: York/);
    await city.getByLabel('Value').fill('Hull');
    await city.getByLabel('Sensitive').check();
    await city.getByRole('button', { name: 'Save' }).click();
    await shows('Earlier: York, Leeds');
    const [{ value, sensitive, source }] = await brain.getFacts('Sam');
    assert.deepEqual([value, sensitive, source], ['Hull', true, 'owner']);
    await city.getByRole('button', { name: 'Delete' }).click();
    await button('Yes, delete').click();
    assert.deepEqual(await brain.getFacts('Sam'), []);
  });

  await t.test('a case shows its facts, and is deleted', async () => {
    await unfold('Case: Dismissal');
    assert.equal(await field('Value').inputValue(), 'Acme Ltd');
    await button('Delete case').click();
    await button('Yes, delete').click();
    assert.deepEqual(await brain.getCases('Sam'), []);
  });

  await t.test('messages are searched, and the preview is the exact prompt', async () => {
    await unfold('Search messages');
    await field('Words to look for').fill('dog');
    await button('Search').click();
    await shows('My dog is called Biscuit');
    await unfold('Preview the prompt');
    await button('Preview').click();
    await panel.locator('pre').first().waitFor();
    const prompt = await brain.previewContext({ sender: 'Sam', messageText: 'How are you?' });
    assert.deepEqual(
      await panel.locator('pre').allTextContents(),
      prompt.map(({ content }) => content),
    );
  });

  await t.test('replies are paused and resumed', async () => {
    await button('Pause replies').click();
    assert.equal((await brain.decide({ sender: 'Sam', messageText: 'Are you around?' })).code, 'muted');
    await button('Resume replies').click();
    assert.equal((await brain.decide({ sender: 'Sam', messageText: 'How was the trip?' })).code, 'ok');
  });

  await t.test('forgetting asks first', async () => {
    await button('Forget this contact').click();
    await button('Cancel').click();
    assert.ok(await brain.getUserMemory('Sam'));
    await button('Forget this contact').click();
    await button('Yes, delete').click();
    await field('Find a contact').waitFor();
    assert.equal(await brain.getUserMemory('Sam'), null);
    assert.deepEqual(await brain.recall('Sam', 'dog', 5), []);
  });
});

test('a contact whom the host deleted is restored or purged', async (t) => {
  const { page, brain, view, contact, button, shows } = await openOverlay(t, { host: true });
  for (const name of ['Ana', 'Ben']) {
    await page.evaluate((name) => host.memory.addMessage(name, 'My dog is called Biscuit', true), name);
    await brain.decide({ sender: name, messageText: 'My dog is called Biscuit' });
    await page.evaluate((name) => host.deleteContact(name), name);
  }
  await view('Contacts');
  await contact('Ana');
  await button('Restore').click();
  await button('Restore').waitFor({ state: 'detached' });
  assert.equal((await brain.recall('Ana', 'dog', 5)).length, 1);
  await button('Back').click();
  await contact('Ben');
  await shows('The messenger deleted this contact.');
  await button('Purge').click();
  await button('Yes, delete').click();
  await button('Purge').waitFor({ state: 'detached' });
  assert.deepEqual(await brain.recall('Ben', 'dog', 5), []);
});

test('activity says why', async (t) => {
  const script = [{ toolCalls: [{ name: 'weather', arguments: { city: 'Hull' } }] }, 'It costs $75.', 'It is sunny.'];
  const { page, brain, panel, view, unfold } = await openOverlay(t, { script });
  await page.evaluate(() =>
    brain.registerTool({
      name: 'weather',
      description: 'Weather',
      parameters: { type: 'object' },
      handler: () => 'sun',
    }),
  );
  const { trace } = await brain.decide({ sender: 'Sam', messageText: 'What is the weather like?' });
  await view('Activity');
  await unfold('Why');
  const text = await panel.innerText();
  const rows = trace.sections.map(({ name, tokens, dropped }) => `${name}\t${tokens}\t${dropped}`);
  for (const part of [`Took ${trace.totalMs} ms`, 'weather({"city":"Hull"})', '$75', trace.rejected[0].why, ...rows]) {
    assert.ok(text.includes(part), `${part} in ${text}`);
  }
});

test('data is exported, imported and locked', async (t) => {
  const { page, brain, panel, view, field, button, contact, shows } = await openOverlay(t);
  await importSam(brain);
  await view('Data');
  const [download] = await Promise.all([page.waitForEvent('download'), button('Download export').click()]);
  const exported = await readFile(await download.path(), 'utf8');
  assert.equal(JSON.parse(exported).contacts[0].id, 'Sam');

  const choose = (buffer) =>
    panel.getByLabel('An export').setInputFiles({ name: 'a.json', mimeType: 'text/json', buffer });
  await choose(Buffer.from('not JSON'));
  await panel.getByRole('alert').waitFor();
  await choose(Buffer.from(`\ufeff${exported.replace('"Sam"', '"小明"')}`, 'utf16le'));
  await shows('Contacts: 1. New messages: 2.');
  assert.equal((await brain.getUserMemory('小明')).notes, 'Met at the climbing gym.');

  await brain.storeFact('Sam', { key: 'condition', value: 'asthma', sensitive: true });
  const isInPlain = async () => (await storedText(page)).includes('asthma');
  await field('Passphrase').fill('correct horse');
  await button('Set passphrase').click();
  await shows('The two passphrases differ.');
  await field('Repeat it').fill('correct horse');
  await button('Set passphrase').click();
  await button('Lock').waitFor();
  await panel.getByText('Working…').waitFor({ state: 'detached' });
  await button('Lock').click();
  assert.equal(await isInPlain(), false);
  await view('Contacts');
  await contact('Sam');
  await shows('Locked.');
  await view('Data');
  await field('Passphrase').fill('wrong horse');
  await button('Unlock').click();
  await panel.getByRole('alert').waitFor();
  await field('Passphrase').fill('correct horse');
  await page.keyboard.press('Enter');
  await button('Remove passphrase').click();
  await button('Yes, remove').click();
  await button('Set passphrase').waitFor();
  await brain.storeFact('Sam', { key: 'city', value: 'Hull' });
  assert.equal(await isInPlain(), true);
});
