// Replies from a real llama-server. The model is made to write the same replies for every contender, so all have equal
// reply lengths and equal histories. What a rejected draft costs is in `npm run eval -- --only variation`.
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../lib/process.ts';
import type { Lab } from '../measure/lab.ts';
import type { Reading } from '../measure/meter.ts';
import { mean, median, millis, sum, table, target, times, whole } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';
import { BRAIN, type Contender, longChat, PLAIN, SDK, seat, TODAY } from './contenders.ts';

/** A quick typist's gap between turns. Background work can use it. */
const PAUSE_MS = 2000;

interface Scenario {
  contacts: string[];
  /** Those that count. Before them, one turn for each contact fills the server's cache. */
  turns: number;
}

const evaluated = (readings: Reading[]) => sum(readings.map((reading) => reading.evaluated));

async function defaultPrompt(lab: Lab): Promise<string> {
  const page = await lab.page();
  const prompt = await page.evaluate(async () => (await SnappyBrain.create()).getDefaults().systemPrompt);
  await page.close();
  return prompt;
}

async function play(lab: Lab, { contacts, turns }: Scenario, contender: Contender, learnFacts = false) {
  await lab.stopModel();
  const meter = await lab.model();
  const name = contender === BRAIN ? `${contender.name}, learnFacts ${learnFacts ? 'on' : 'off'}` : contender.name;
  const histories = Object.fromEntries(contacts.map((contact, index) => [contact, longChat(contacts.length + index)]));
  // A server of your own is not restarted. A new first word keeps each run from finding the prompts of an earlier one.
  const systemPrompt = `${randomInt(10_000)}. ${await defaultPrompt(lab)}`;
  const page = await seat(lab, contender, histories, { ...meter.config, systemPrompt, learnFacts });

  lab.detail(name);
  meter.take();
  const played = [];
  for (const [index, exchange] of TODAY.slice(0, contacts.length + lab.count(turns)).entries()) {
    const contact = contacts[index % contacts.length] ?? '';
    const { reply, ms } = await meter.dictate(exchange.me, () => page.turn(contact, exchange));
    if (reply === null) throw new Failure(`${name} did not answer "${exchange.them}".`);
    await sleep(PAUSE_MS);
    const readings = meter.take();
    const own = readings.filter(({ dictated }) => dictated);
    if (evaluated(own) === 0) throw new Failure('The server reports no timings. This needs llama-server.');
    played.push({ ms, own, background: readings.filter(({ dictated }) => !dictated) });
    const counts = readings.map((it) => `${it.dictated ? '' : 'background '}${it.evaluated} new, ${it.cached} cached`);
    lab.detail(`  ${millis(ms)}; ${counts.join('; ')}; ${reply}`);
  }
  await page.close();

  const counted = played.slice(contacts.length);
  const [own, waits] = [counted.flatMap((it) => it.own), counted.map((it) => it.ms)];
  return {
    name,
    // A mean, since a median would hide the turns on which a block of history is evicted.
    evaluated: evaluated(own) / counted.length,
    prompt: sum(own.map((it) => it.evaluated + it.cached)) / counted.length,
    generated: sum(own.map((it) => it.generated)) / counted.length,
    median: median(waits),
    mean: mean(waits),
    background: counted.flatMap((it) => it.background),
  };
}

type Result = Awaited<ReturnType<typeof play>>;

function print(lab: Lab, { turns }: Scenario, results: Result[]): void {
  table(
    [`Per reply, over ${lab.count(turns)} turns`, 'prompt tokens', 'evaluated anew', 'generated', 'median', 'mean'],
    ...results.map((it) => [
      it.name,
      ...[it.prompt, it.evaluated, it.generated].map(whole),
      ...[it.median, it.mean].map(millis),
    ]),
  );
  const background = results.flatMap((it) => it.background);
  const dropped = background.filter(({ generated }) => generated === 0).length;
  console.log(
    `In the pauses of ${PAUSE_MS / 1000} s: ${background.length} background requests. ` +
      `${dropped} gave way to a reply before their first token, and the others evaluated ${evaluated(background)} tokens.`,
  );
}

export const chat: Part = {
  about: 'prompt tokens evaluated anew and time to reply, in one long chat',
  usesModel: true,
  async run(lab) {
    const scenario = { contacts: ['Robin'], turns: 24 };
    const [plain, sdk] = [await play(lab, scenario, PLAIN), await play(lab, scenario, SDK)];
    const [idle, learning] = [await play(lab, scenario, BRAIN), await play(lab, scenario, BRAIN, true)];
    print(lab, scenario, [plain, sdk, idle, learning]);
    for (const brain of [idle, learning]) {
      const gain = (figure: 'evaluated' | 'median' | 'mean') => plain[figure] / brain[figure];
      const speed = `${times(gain('median'))} by the median, ${times(gain('mean'))} by the mean`;
      target(`${brain.name}, 3 times fewer tokens (aim 5)`, times(gain('evaluated')), gain('evaluated') >= 3);
      target(`${brain.name}, 2 times faster`, speed, Math.min(gain('median'), gain('mean')) >= 2);
    }
  },
};

export const contacts: Part = {
  about: 'the same with three contacts taking turns',
  usesModel: true,
  async run(lab) {
    // Three turns each take the brain's window once through its cycle of growth and eviction.
    const scenario = { contacts: ['Robin', 'Sam', 'Noor'], turns: 9 };
    const [plain, sdk] = [await play(lab, scenario, PLAIN), await play(lab, scenario, SDK)];
    const brain = await play(lab, scenario, BRAIN, true);
    print(lab, scenario, [plain, sdk, brain]);
    const [fewer, faster] = [times(plain.evaluated / brain.evaluated), times(plain.mean / brain.mean)];
    console.log(`Against the plain brain: ${fewer} fewer tokens, ${faster} faster by the mean.`);
  },
};
