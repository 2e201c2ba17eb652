// Imports and searches one long chat, with the brain and with MiniSearch.
import MiniSearch from 'minisearch';
import { hostStore, type Line } from '../../measure/page/store.ts';

const CONTACT = 'Robin';
const LIMIT = 10;
const VOCABULARY = 30_000;
const COMMON = 'i you the a to and it is that was for so my in of we on just but with'.split(' ');
const SYLLABLES = [...'bdfgklmnprtvz'].flatMap((consonant) => [...'aiou'].map((vowel) => consonant + vowel));

let seed = 1;
function random(): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

function spell(rank: number): string {
  const syllable = SYLLABLES[rank % SYLLABLES.length] ?? '';
  return rank < SYLLABLES.length ? syllable : spell(Math.floor(rank / SYLLABLES.length)) + syllable;
}

/** A made-up word. As in real text, its frequency falls with its rank. */
const subject = () => spell(Math.floor(SYLLABLES.length * (VOCABULARY / SYLLABLES.length) ** random()));
const commonWord = () => COMMON[Math.floor(random() * COMMON.length)];
const anyWord = () => (random() < 0.5 ? commonWord() : subject());

const line = (): Line => ({
  from: random() < 0.5 ? 'them' : 'me',
  text: Array.from({ length: 3 + Math.floor(random() * 20) }, anyWord).join(' '),
});

/** No common words, which slow MiniSearch down and which the brain skips. */
const keywords = () => Array.from({ length: 3 }, subject).join(' ');
/** Worded like a message, which is what a reply searches for. */
const sentence = () => [...Array.from({ length: 3 }, commonWord), keywords()].join(' ');

/** The memory of every wasm instance made from now on, which the brain does not expose. */
function watchMemories(): WebAssembly.Memory[] {
  const memories: WebAssembly.Memory[] = [];
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
      super(module, imports);
      memories.push(...Object.values(this.exports).filter((it) => it instanceof WebAssembly.Memory));
    }
  };
  return memories;
}

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** How long the work took, and the longest that a timer had to wait meanwhile. */
async function watch(work: () => Promise<unknown>): Promise<{ ms: number; blocked: number }> {
  await nextTask();
  const started = performance.now();
  let [last, blocked] = [started, 0];
  const tick = () => {
    blocked = Math.max(blocked, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick);
  await work();
  tick();
  clearInterval(timer);
  return { ms: last - started, blocked };
}

async function time(search: () => Promise<unknown[]> | unknown[]): Promise<{ ms: number; hits: number }> {
  const started = performance.now();
  const { length } = await search();
  return { ms: performance.now() - started, hits: length };
}

export async function measure(size: number, queries: number) {
  const memories = watchMemories();
  const lines = Array.from({ length: size }, line);
  // A minute apart, so that the largest chat still starts in this century.
  const start = Date.now() - size * 60_000;
  const file = hostStore({ [CONTACT]: lines.map((line, index) => ({ ...line, timestamp: start + index * 60_000 })) });

  const importer = await SnappyBrain.create();
  const imported = await watch(() => importer.importData(file).then(() => importer.recall(CONTACT, keywords(), LIMIT)));
  importer.destroy();
  // As after a reload: the messages come from IndexedDB.
  const brain = await SnappyBrain.create();
  const reopened = await watch(() => brain.recall(CONTACT, keywords(), LIMIT));

  const peer = new MiniSearch({ fields: ['text'], storeFields: ['text'] });
  peer.addAll(lines.map(({ text }, id) => ({ id, text })));
  const race = async (query: () => string) => {
    const results = [];
    for (const text of Array.from({ length: queries }, query)) {
      const ours = await time(() => brain.recall(CONTACT, text, LIMIT));
      results.push({ ours, theirs: await time(() => peer.search(text).slice(0, LIMIT)) });
    }
    return results;
  };
  const searches = { keywords: await race(keywords), sentences: await race(sentence) };
  const [importBytes = 0, searchBytes = 0] = memories.map(({ buffer }) => buffer.byteLength);
  return { imported, reopened, searches, importBytes, searchBytes };
}
