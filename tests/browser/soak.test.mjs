import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sharedBrowser } from '../support/index.mjs';

const { faultsOf, soak } = await import('../../scripts/lib/soak.ts');

test('a short soak: memory, listeners and stored size level off', async () => {
  const result = await soak(await sharedBrowser(), { messages: 400, contacts: 4, samples: 2 });
  assert.deepEqual(faultsOf(result), [], JSON.stringify(result, null, 1));
  const stored = result.samples.map(({ storedCharacters }) => storedCharacters);
  assert.ok(stored.at(-1) < stored[0] * 1.25, stored.join(' '));
});
