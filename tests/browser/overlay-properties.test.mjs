import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openOverlay } from '../support/overlay.mjs';

const CASES = 100;

/** Numbers from 0 to 1, the same in every run. */
function seeded(state) {
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

// **Feature: ai-integration, Property 5: Temperature clamping**
test('any temperature set in the overlay is saved within 0.1 to 1.5', async (t) => {
  const { page, brain, panel, field } = await openOverlay(t);
  const random = seeded(5);
  const drawn = Array.from({ length: CASES }, () => (random() - 0.3) * [1, 3, 1000][Math.floor(random() * 3)]);
  const values = [...drawn.map((value) => Number(value.toFixed(4))), 0, 0.1, 1.5, 0.0999, 1.5001, 1e300, -1e300];
  const results = await panel
    .locator('[data-key=temperature]')
    .getByLabel('Exact value')
    .evaluate(
      (input, values) =>
        values.map((value) => {
          input.value = value;
          input.dispatchEvent(new Event('change', { bubbles: true }));
          return { saved: brain.getConfig().temperature, shown: Number(input.value) };
        }),
      values,
    );
  for (const [index, value] of values.entries()) {
    const clamped = Math.min(1.5, Math.max(0.1, value));
    assert.deepEqual(results[index], { saved: clamped, shown: clamped }, String(value));
  }

  for (const [keys, expected] of Object.entries({ 'End ArrowRight': 1.5, 'Home ArrowLeft': 0.1, ArrowRight: 0.15 })) {
    for (const key of keys.split(' ')) await field('Temperature').press(key);
    assert.equal((await brain.getConfig()).temperature, expected);
  }
  const afterRestart = async () =>
    (await SnappyBrain.create({ config: { llmPort: brain.getConfig().llmPort } })).getConfig();
  assert.equal((await page.evaluate(afterRestart)).temperature, 0.15);
});

// **Feature: ai-integration, Property 14: Connection status accuracy**
test('a test that passes shows connected and the model, and one that fails shows the error', async (t) => {
  let model = 'first';
  const routes = { '/v1/models': () => ({ json: { data: [{ id: model }] } }) };
  const { server, brain, panel, button, shows } = await openOverlay(t, { serverOptions: { routes } });
  await shows('first');
  const random = seeded(14);
  for (let round = 0; round < CASES; round++) {
    const passes = random() < 0.5;
    const word = `${['qwen', '模型', '<b>x</b>', 'a&b'][Math.floor(random() * 4)]}-${round}`;
    const status = [400, 401, 403, 422, 500][Math.floor(random() * 5)];
    model = word;
    server.script = passes ? 'Hi' : { status, json: { error: { message: `Refused ${word}` } } };
    const shown = await button('Test connection').evaluate(async (button) => {
      const root = button.getRootNode();
      const read = () => [root.querySelector('.top .tag').textContent, root.querySelector('.status').textContent];
      button.click();
      const [during] = read();
      while (read()[0] === 'testing') await new Promise((resolve) => setTimeout(resolve, 10));
      return [during, ...read()];
    });
    const report = await brain.getStatus();
    assert.deepEqual(shown.slice(0, 2), ['testing', passes ? 'connected' : 'error']);
    // The overlay shows a setting's label without its key.
    const worded = report.error?.replace(/” \(\w+\)/g, '”');
    if (passes) assert.equal(shown[2], `Connected${word}`);
    else assert.ok(shown[2].includes(worded) && worded.includes(word), shown[2]);
  }

  await server.stop();
  const { error, fix = '' } = await brain.testConnection();
  await shows(error.replace(fix, '').trim());
  assert.equal(await panel.locator('.top .tag').first().textContent(), 'disconnected');
});
