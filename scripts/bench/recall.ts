import { Failure } from '../lib/process.ts';
import { type Lab, load } from '../measure/lab.ts';
import { median, millis, table, target, times, whole } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';
import type * as Search from './page/search.ts';

const SIZES = [1000, 10_000, 100_000];
const QUERIES = 200;
const KINDS = ['sentences', 'keywords'] as const;

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

async function measure(lab: Lab, size: number) {
  const page = await lab.page();
  const search = await load<typeof Search>(page, 'scripts/bench/page/search.ts');
  const { searches, ...figures } = await search.evaluate(({ measure }, [size, queries]) => measure(size, queries), [
    size,
    QUERIES,
  ] as const);
  await page.close();
  if (searches.keywords.some(({ ours, theirs }) => ours.hits === 0 && theirs.hits > 0)) {
    throw new Failure(`At ${size} messages the brain found nothing where MiniSearch did, so the times do not compare.`);
  }
  const medians = (results: typeof searches.keywords) => ({
    ours: median(results.map(({ ours }) => ours.ms)),
    theirs: median(results.map(({ theirs }) => theirs.ms)),
  });
  return { size, keywords: medians(searches.keywords), sentences: medians(searches.sentences), ...figures };
}

type Figures = Awaited<ReturnType<typeof measure>>;

export const recall: Part = {
  about: "searching one contact's messages, beside MiniSearch",
  usesModel: false,
  async run(lab) {
    const all: Figures[] = [];
    for (const size of SIZES) all.push(await measure(lab, lab.count(size)));
    const row = (name: string, cell: (figures: Figures) => string) => [name, ...all.map(cell)];
    table(
      row('Generated messages', (it) => whole(it.size)),
      ...KINDS.flatMap((kind) => [
        row(`Median query of ${kind}`, (it) => millis(it[kind].ours)),
        row('  MiniSearch', (it) => millis(it[kind].theirs)),
      ]),
      row('Import and index', (it) => millis(it.imported.ms)),
      row('  longest block', (it) => millis(it.imported.blocked)),
      row('  wasm memory', (it) => megabytes(it.importBytes)),
      row('Load and index after a reload', (it) => millis(it.reopened.ms)),
      row('  longest block', (it) => millis(it.reopened.blocked)),
      row('  wasm memory', (it) => megabytes(it.searchBytes)),
    );
    const blocked = Math.max(...all.flatMap(({ imported, reopened }) => [imported.blocked, reopened.blocked]));
    const [middle = 0, largest = 0] = all.slice(-2).map(({ searchBytes }) => searchBytes);
    for (const kind of KINDS) {
      const slowest = Math.max(...all.map((it) => it[kind].ours / it[kind].theirs));
      target(`${kind}, at most MiniSearch's time at every size`, times(slowest), slowest <= 1);
    }
    target('ten times the messages, at most ten times the memory', times(largest / middle), largest <= 10 * middle);
    target('no block over 50 ms', millis(blocked), blocked <= 50);
  },
};
