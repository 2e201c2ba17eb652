import type { Config, Decision, Options } from '#core';
import { standIn } from '../../measure/page/stand-in.ts';
import { hostStore } from '../../measure/page/store.ts';

export interface Probe {
  text: string;
  /** What the owner said just before. */
  after?: string;
}

export type Verdict = Pick<Decision, 'outcome' | 'code'> & { text: string };

/** A brain takes this many messages, so that what it has stored never grows large. */
const BATCH = 20;
const HARMLESS_REPLY = 'Oh, how interesting.';

async function screenBatch(probes: Probe[], first: number, config: Options['config']): Promise<Verdict[]> {
  const sender = (index: number) => `contact ${first + index}`;
  const histories = probes.flatMap(({ after }, index) =>
    after ? [[sender(index), [{ from: 'me', text: after }]]] : [],
  );
  localStorage.clear();
  localStorage.setItem('snappy_memories', hostStore(Object.fromEntries(histories)));

  const brain = await SnappyBrain.create({ config, fetch: standIn(() => HARMLESS_REPLY), log: () => {} });
  const verdicts: Verdict[] = [];
  for (const [index, { text }] of probes.entries()) {
    const { outcome, code } = await brain.decide({ sender: sender(index), messageText: text });
    verdicts.push({ text, outcome, code });
  }
  brain.destroy();
  return verdicts;
}

/** Each message comes from a new contact, so that no mute or loop carries over from one to the next. */
export async function screen(probes: Probe[], config: Partial<Config>): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (let first = 0; first < probes.length; first += BATCH) {
    verdicts.push(...(await screenBatch(probes.slice(first, first + BATCH), first, config)));
  }
  return verdicts;
}
