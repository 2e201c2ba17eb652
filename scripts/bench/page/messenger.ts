// A host that records history and times whoever answers for it.
import type { Config } from '#core';
import * as host from '../../../www/host.ts';
import { standIn } from '../../measure/page/stand-in.ts';
import type { Exchange } from '../../measure/page/store.ts';
import type { FindReply, Start } from './contender.ts';

export interface Timed {
  reply: string | null;
  ms: number;
}

/** The host writes its store in a task of its own, and the browser then sends it on. Neither is the contender's time. */
const SETTLE_MS = 30;

let findReply: FindReply;
let nextReply = '';

/** Without a model, a stand-in gives each turn's reply at once. */
export async function connect(start: Start, settings: Partial<Config>, usesModel: boolean): Promise<void> {
  host.start();
  const probe = await SnappyBrain.create();
  const config = { ...probe.getDefaults(), llmEndpoint: 'http://localhost', ...settings };
  probe.destroy();
  findReply = await start(config, usesModel ? undefined : standIn(() => nextReply));
}

export async function turn(contact: string, { them, me }: Exchange): Promise<Timed> {
  nextReply = me;
  await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
  let ms = 0;
  const reply = await host.receive(contact, [them], async (text, name) => {
    const started = performance.now();
    const reply = await findReply(text, name);
    ms = performance.now() - started;
    return reply;
  });
  return { reply, ms };
}

/** The time of one `JSON.parse` of the store, without that of reading it. */
export function timeParse(): number {
  const text = localStorage.getItem('snappy_memories') ?? '';
  const started = performance.now();
  JSON.parse(text);
  return performance.now() - started;
}
