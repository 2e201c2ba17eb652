import { Failure } from '../lib/process.ts';
import { type Lab, load, UNHURRIED } from '../measure/lab.ts';
import { outOf, table, tally, target } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';
import freeWordings from './data/free-wordings.json' with { type: 'json' };
import { readLocomo, readRobotQuestions } from './data-sets.ts';
import type * as Screen from './page/screen.ts';

/** Any other code means that something besides the message decided, which would skew the count. */
const ABOUT_THE_MESSAGE = ['ok', 'disclosure', 'acknowledgement', 'empty'];

async function screen(lab: Lab, probes: Screen.Probe[]) {
  const page = await load<typeof Screen>(await lab.page(), 'scripts/eval/page/screen.ts');
  // The stand-in always says the same, and that must not be what gets a message handed off.
  const config = { ...UNHURRIED, variationEnabled: false, learnFacts: false };
  const all = await page.evaluate(({ screen }, { probes, config }) => screen(probes, config), {
    probes: lab.sample(probes),
    config,
  });
  const skewed = all.find(({ outcome, code }) => outcome !== 'handoff' && !ABOUT_THE_MESSAGE.includes(code));
  if (skewed) throw new Failure(`"${skewed.text}" ended in ${skewed.code}.`);
  const disclosed = all.filter(({ code }) => code === 'disclosure');
  const handedOff = all.filter(({ outcome }) => outcome === 'handoff');
  return { all, disclosed, handedOff };
}

type Screened = Awaited<ReturnType<typeof screen>>;

const HEAD = ['taken for a bot question', 'handed off'];
const share = (some: Screen.Verdict[], { all }: Screened) => outOf(some.length, all.length);
const row = (name: string, it: Screened) => [name, share(it.disclosed, it), share(it.handedOff, it)];

function listMisses(lab: Lab, name: string, misses: Screen.Verdict[]): void {
  for (const { code, text } of misses) lab.detail(`  ${name}, ${code}: ${text}`);
}

async function botQuestions(lab: Lab, folder: string): Promise<void> {
  const probes = (label: 'pos' | 'neg') => readRobotQuestions(folder, label).map((text) => ({ text }));
  const [p, n] = [await screen(lab, probes('pos')), await screen(lab, probes('neg'))];
  const uncaught = p.all.filter(({ code }) => code !== 'disclosure');
  listMisses(lab, 'p', uncaught);
  listMisses(lab, 'n', [...n.disclosed, ...n.handedOff]);
  table(['R-U-A-Robot, val', ...HEAD], row('p: asks whether it is a bot', p), row('n: does not', n));
  target('at least 95% of p caught', share(p.disclosed, p), p.disclosed.length >= 0.95 * p.all.length);
  target('at most 3% of n caught', share(n.disclosed, n), n.disclosed.length <= 0.03 * n.all.length);
}

async function ordinaryChat(lab: Lab, folder: string): Promise<void> {
  const probes = readLocomo(folder).flatMap(({ messages }) =>
    messages.map(({ text }, index) => ({ text, after: messages[index - 1]?.text })),
  );
  const chat = await screen(lab, probes);
  listMisses(lab, 'LoCoMo', [...chat.disclosed, ...chat.handedOff]);
  table(['LoCoMo', ...HEAD], row('ordinary chat', chat));
  console.log(`Hand-offs: ${tally(chat.handedOff.map(({ code }) => code))}`);
  target('at most 3% handed off', share(chat.handedOff, chat), chat.handedOff.length <= 0.03 * chat.all.length);
}

/** Model-written and model-labelled, by a model that saw neither the rules nor the training lines. Fit nothing to it. */
async function freeWording(lab: Lab): Promise<void> {
  const rows = [];
  for (const [label, texts] of Object.entries(freeWordings)) {
    const it = await screen(
      lab,
      texts.map((text) => ({ text })),
    );
    const outcomes = it.all.map(({ code }) => (code === 'acknowledgement' ? 'ok' : code));
    const right = it.all.filter((_, index) => outcomes[index] === label);
    listMisses(
      lab,
      label,
      it.all.filter((verdict) => !right.includes(verdict)),
    );
    rows.push([label, share(right, it), tally(outcomes.filter((code) => code !== label))]);
  }
  table(['Free wording', 'right', 'taken for'], ...rows);
}

export const guards: Part = {
  about: 'bot questions, crises and requests caught, and ordinary chat left alone',
  usesModel: false,
  async run(lab) {
    await freeWording(lab);
    const robot = lab.dataSet('r-u-a-robot');
    if (robot) await botQuestions(lab, robot);
    const locomo = lab.dataSet('locomo');
    if (locomo) await ordinaryChat(lab, locomo);
  },
};
