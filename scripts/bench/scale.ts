import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { inRoot } from '../lib/paths.ts';
import { type Lab, UNHURRIED } from '../measure/lab.ts';
import { median, millis, table, target, times, whole } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';

const SIZES = [0, 200, 2000, 20_000];
const LOADS = 5;
const REPLIES = 60;
const MEGABYTE = 2 ** 20;
const CONFIG = { ...UNHURRIED, learnFacts: false, modelChecks: 'off', prewarm: false, variationEnabled: false };

declare const probe: {
  options: object;
  /** The memory of each wasm instance. */
  memories: WebAssembly.Memory[];
  /** The longest time since the last call for which the page could not run. */
  longestBlock(): number;
};

/** Runs in the page, before the script. */
function installProbe(config: object): void {
  const memories: WebAssembly.Memory[] = [];
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, args) {
      const instance: WebAssembly.Instance = Reflect.construct(Instance, args);
      // The build shortens the names of exports.
      memories.push(...Object.values(instance.exports).filter((it) => it instanceof WebAssembly.Memory));
      return instance;
    },
  });
  let [last, longest] = [performance.now(), 0];
  const tick = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  setInterval(tick, 4);
  const longestBlock = () => {
    tick();
    const result = longest;
    longest = 0;
    return result;
  };
  const choices = [{ message: { content: 'It was lovely, thanks for asking.' }, finish_reason: 'stop' }];
  const fetch = async () => Response.json({ data: [{ id: 'model' }], choices });
  Reflect.set(globalThis, 'probe', { options: { config, fetch }, memories, longestBlock });
}

/** Runs in the page. Each contact has notes, five facts, ten archived messages and a sent reply. */
async function fill(count: number): Promise<void> {
  const brain = await SnappyBrain.create(probe.options);
  const start = Date.now() - 86_400_000;
  await brain.storeFact('Model', { key: 'key', value: 'value' });
  const [fact] = JSON.parse(await brain.exportData()).contacts[0].records.facts;
  await brain.forget('Model');
  const contacts = Array.from({ length: count }, (_, index) => {
    const messages = Array.from({ length: 10 }, (_, at) => ({
      text: `We talked about the allotment and parcel ${index} on day ${at}.`,
      from: at % 2 ? 'me' : 'them',
      timestamp: start + at * 1000,
    }));
    const facts = ['city', 'job', 'pet', 'hobby', 'car'].map((key) => ({ ...fact, key, value: `${key} of ${index}` }));
    const notes = { notes: `Contact ${index} likes tea, and is never in on Fridays.`, facts: [], lastUpdated: start };
    return { id: `Contact ${index}`, messages, records: { notes, facts, sent: messages.slice(-1) } };
  });
  await brain.importData(JSON.stringify({ format: 'snappy-brain', version: 1, contacts }));
  brain.destroy();
}

/** Loads the page afresh, and leaves `brain` in it. */
async function load(page: Page, script: string) {
  await page.reload();
  // What the import and the earlier loads left behind is not this load's garbage.
  await page.requestGC();
  await page.evaluate(installProbe, CONFIG);
  return page.evaluate(async (script) => {
    const started = performance.now();
    new Function(script)();
    probe.longestBlock();
    Reflect.set(globalThis, 'brain', await SnappyBrain.create(probe.options));
    return { ready: performance.now() - started, block: probe.longestBlock() };
  }, script);
}

/** Runs in the page. Contacts from all over the store write, and then everything is counted. */
async function use([count, replies]: [number, number]) {
  const brain: Awaited<ReturnType<typeof SnappyBrain.create>> = Reflect.get(globalThis, 'brain');
  const rest = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
  const durations: number[] = [];
  for (let turn = 0; turn < replies; turn++) {
    const sender = `Contact ${Math.floor((turn * (count || replies)) / replies)}`;
    const started = performance.now();
    const { code, detail } = await brain.decide({ sender, messageText: 'How was the trip to the allotment?' });
    if (code !== 'ok') throw new Error(`${sender} was not answered: ${detail}`);
    durations.push(performance.now() - started);
    await rest(80);
  }
  const listed = (await brain.getContacts()).length;
  let whole = 0;
  for (let index = 0; index < count; index++) {
    const id = `Contact ${index}`;
    const hasHistory = index % 100 > 0 || (await brain.recall(id, `parcel ${index}`, 1)).length > 0;
    if (hasHistory && brain.getUserMemory(id) && brain.getFactCount(id) === 5) whole++;
    if (index % 50 === 0) await rest(0);
  }
  const memory = Math.max(...probe.memories.map(({ buffer }) => buffer.byteLength));
  return { durations, kept: Math.min(listed, whole), memory, block: probe.longestBlock() };
}

async function measure(lab: Lab, script: string, count: number) {
  const page = await lab.page();
  await page.evaluate(installProbe, CONFIG);
  if (count > 0) await page.evaluate(fill, count);
  const loads = [];
  while (loads.length < LOADS) loads.push(await load(page, script));
  const { durations, kept, memory, block } = await page.evaluate(use, [count, REPLIES] as [number, number]);
  await page.close();
  return {
    count,
    kept,
    memory: memory / MEGABYTE,
    ready: median(loads.map((it) => it.ready)),
    loadBlock: median(loads.map((it) => it.block)),
    reply: median(durations.slice(REPLIES / 3)),
    block,
  };
}

export const scale: Part = {
  about: 'start, own time per reply and memory, with up to 20,000 contacts in the brain’s own store',
  usesModel: false,
  async run(lab) {
    const script = await readFile(inRoot('dist/snappy-brain.js'), 'utf8');
    const rows = [];
    for (const size of SIZES) rows.push(await measure(lab, script, lab.count(size)));
    table(
      ['Contacts', 'kept', 'to ready', 'per reply', 'longest block, loading', 'in use', 'wasm memory'],
      ...rows.map((it) => [
        ...[it.count, it.kept].map(whole),
        ...[it.ready, it.reply, it.loadBlock, it.block].map(millis),
        `${it.memory.toFixed(1)} MB`,
      ]),
    );
    const [empty, small, , large] = rows;
    if (!empty || !small || !large) return;
    const block = Math.max(large.loadBlock, large.block);
    target(
      'nothing dropped',
      whole(large.kept),
      rows.every(({ count, kept }) => count === kept),
    );
    target('own time per reply flat, within 1.5', times(large.reply / small.reply), large.reply <= 1.5 * small.reply);
    target(
      'ready in at most 1.5 times an empty store’s',
      times(large.ready / empty.ready),
      large.ready <= 1.5 * empty.ready,
    );
    target('wasm memory under 64 MB', `${large.memory.toFixed(1)} MB`, large.memory < 64);
    target('no block over 50 ms', millis(block), block <= 50);
  },
};
