import { parseArgs } from 'node:util';
import { build } from './build/index.ts';
import { launchBrowser } from './lib/browser.ts';
import { Failure } from './lib/process.ts';
import { faultsOf, type Sample, soak } from './lib/soak.ts';

const { values } = parseArgs({
  options: {
    messages: { type: 'string', default: '10000' },
    contacts: { type: 'string', default: '200' },
    'skip-build': { type: 'boolean' },
  },
});

function count(name: 'messages' | 'contacts', least: number): number {
  const value = Number(values[name]);
  if (!Number.isInteger(value) || value < least) throw new Failure(`--${name} takes a whole number from ${least}.`);
  return value;
}

const COLUMNS: Record<string, (sample: Sample) => string | number> = {
  Messages: (sample) => sample.messages,
  'Wasm MB': (sample) => (sample.wasmBytes / 1e6).toFixed(2),
  'JS heap MB': (sample) => (sample.heapBytes / 1e6).toFixed(2),
  Listeners: (sample) => sample.listeners,
  'Record chars': (sample) => sample.storedCharacters,
  'Host chars': (sample) => sample.hostCharacters,
  'ms/message': (sample) => sample.msPerMessage.toFixed(1),
};
const printRow = (cells: (string | number)[]) => console.log(cells.map((cell) => `${cell}`.padStart(13)).join(''));

const size = { messages: count('messages', 10), contacts: count('contacts', 1) };
if (!values['skip-build']) await build();

printRow(Object.keys(COLUMNS));
const browser = await launchBrowser();
const result = await soak(browser, size, (sample) =>
  printRow(Object.values(COLUMNS).map((cell) => cell(sample))),
).finally(() => browser.close());
console.log('\nDecisions:', result.codes);
const faults = faultsOf(result);
if (faults.length > 0) throw new Failure(faults.join('\n'));
console.log('Memory, listeners and stored size stayed within bounds, and every write of the host succeeded.');
