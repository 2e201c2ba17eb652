// The Data view: chats from a messenger, a forgotten passphrase, and the state of storage.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openOverlay } from '../support/overlay.mjs';
import { message } from '../support/scene.mjs';

test('a chat export is imported once the owner has said who they are and how its dates read', async (t) => {
  const { brain, panel, view, button, shows } = await openOverlay(t);
  const chat = '03/04/2024, 18:20 - Sam: My dog is called Biscuit\n03/04/2024, 18:21 - Jo: What a good name\n';
  await view('Data');
  await panel
    .getByLabel('An export')
    .setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from(chat) });
  await button('Import').click();
  await shows('Answer the question first.');
  for (let question = 0; question < 2; question++) {
    const list = panel.getByRole('combobox');
    await list.selectOption((await list.textContent()).includes('Jo') ? 'Jo' : 'day/month/year');
    await button('Import').click();
  }
  await shows('Contacts: 1. New messages: 2.');
  const [{ from, timestamp }] = await brain.recall('Sam', 'dog', 1);
  assert.deepEqual([from, new Date(timestamp).getMonth()], ['them', 3]);
});

test('a forgotten passphrase is reset at the price of the locked facts', async (t) => {
  const { brain, view, button } = await openOverlay(t);
  await brain.storeFact('Sam', { key: 'city', value: 'Leeds' });
  await brain.storeFact('Sam', { key: 'condition', value: 'asthma', sensitive: true });
  await brain.unlock('correct horse');
  await brain.lock();
  await view('Data');
  await button('Forgot it').click();
  await button('Yes, reset').click();
  await button('Set passphrase').waitFor();
  assert.deepEqual(
    (await brain.getFacts('Sam')).map(({ key }) => key),
    ['city'],
  );
});

test('it shows the space used, and offers to restore memory after a wipe', async (t) => {
  const { page, brain, view, button, shows } = await openOverlay(t, { host: true });
  await view('Data');
  await shows(/This site uses \d+ [KM]B of/);
  await shows(/promised to keep it/);
  await page.evaluate(() => host.memory.addMessage('Sam', 'My dog is called Biscuit', true));
  await brain.decide(message('My dog is called Biscuit'));
  await page.evaluate(() => localStorage.clear());
  await brain.decide(message());
  await button('Restore everything').click();
  await button('Yes, restore').click();
  await button('Restore everything').waitFor({ state: 'detached' });
  assert.equal((await brain.recall('Sam', 'dog', 1))[0].text, 'My dog is called Biscuit');
});
