// What the owner types in the overlay stays in the overlay, whatever the page does with the focus.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scriptedServer } from '../support/index.mjs';
import { openOverlay } from '../support/overlay.mjs';

async function openWithComposer(t, options) {
  const overlay = await openOverlay(t, options);
  await overlay.page.evaluate(() => {
    window.composer = Object.assign(document.createElement('div'), { id: 'composer', contentEditable: 'true' });
    window.heard = [];
    for (const type of ['keydown', 'keyup', 'paste']) {
      document.addEventListener(type, (event) => event.isTrusted && heard.push(type), true);
    }
    document.body.prepend(composer);
  });
  const steal = () => overlay.page.evaluate(() => composer.focus());
  return { ...overlay, steal, composer: overlay.page.locator('#composer') };
}

test('no key reaches the composer when the page takes the focus, until the owner clicks there', async (t) => {
  const { page, field, steal, composer } = await openWithComposer(t);
  await field('What it may state').click();
  for (const type of [
    () => page.keyboard.type('Open to'),
    () => page.keyboard.press('Enter'),
    () => page.keyboard.insertText('五'),
    () => page.keyboard.type(' fivee'),
    () => page.keyboard.press('Backspace'),
  ]) {
    await steal();
    await type();
  }
  assert.equal(await field('What it may state').inputValue(), 'Open to\n五 five');
  assert.deepEqual([await composer.textContent(), await page.evaluate(() => heard)], ['', []]);
  await composer.click();
  await page.keyboard.type('hi');
  assert.equal(await composer.textContent(), 'hi');
});

test('half a number does not take effect because the page took the focus', async (t) => {
  const { page, brain, field, steal } = await openWithComposer(t);
  await field('Keep messages for (days)').fill('3');
  await steal();
  assert.equal((await brain.getConfig()).retentionDays, 0);
  await page.keyboard.type('65\n');
  assert.equal((await brain.getConfig()).retentionDays, 365);
});

test('a reply that the page types meanwhile and the words of the owner do not mix', async (t) => {
  const { page, field, steal, composer } = await openWithComposer(t);
  await field('Your name').click();
  await steal();
  for (const [owners, pages] of ['JH', 'oe', 'ey']) {
    await page.keyboard.type(owners);
    await page.evaluate((key) => {
      composer.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
      document.execCommand('insertText', false, key);
    }, pages);
  }
  assert.deepEqual([await field('Your name').inputValue(), await composer.textContent()], ['Joe', 'Hey']);
});

test('Tab from a changed port goes to the model, though its list is replaced', async (t) => {
  const options = { context: { viewport: { width: 360, height: 740 } } };
  const { page, panel, field } = await openOverlay(t, options);
  const stopped = await scriptedServer(t);
  await stopped.stop();
  await panel.getByRole('combobox', { name: 'Model', exact: true }).waitFor();
  await field('Port').fill(String(stopped.port));
  await page.keyboard.press('Tab');
  await panel.getByRole('textbox', { name: 'Model', exact: true }).waitFor();
  assert.ok(await field('Model').evaluate((model) => model.matches(':focus')));
});
