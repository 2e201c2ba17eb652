import type { Config } from '#core';
import { hostStore } from '../../measure/page/store.ts';
import type { Probe } from '../data-sets.ts';

export interface Job {
  probes: Probe[];
  /** The texts are drafts in answer to `before`. */
  areDrafts: boolean;
  config: Partial<Config>;
}

/** The code for each probe. Each comes from a new contact, so that nothing carries over from one to the next. */
export async function check({ probes, areDrafts, config }: Job): Promise<string[]> {
  const sender = (index: number) => `contact ${index}`;
  const histories = probes.flatMap(({ before }, index) =>
    before && !areDrafts ? [[sender(index), [{ from: 'me', text: before }]]] : [],
  );
  localStorage.setItem('snappy_memories', hostStore(Object.fromEntries(histories)));

  const brain = await SnappyBrain.create({ config, log: () => {} });
  const codes: string[] = [];
  for (const [index, { text, before = '', knowledge = '' }] of probes.entries()) {
    brain.updateConfig({ ownerKnowledge: knowledge });
    const message = { sender: sender(index), messageText: areDrafts ? before : text };
    codes.push((await (areDrafts ? brain.checkDraft(message, text) : brain.checkMessage(message))).code);
  }
  brain.destroy();
  return codes;
}
