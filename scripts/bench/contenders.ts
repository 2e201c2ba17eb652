import type { Config } from '#core';
import data from '../measure/data/long-chat.json' with { type: 'json' };
import { type Lab, load, UNHURRIED } from '../measure/lab.ts';
import { type Exchange, type Histories, type Line, linesOf } from '../measure/page/store.ts';
import type { Start } from './page/contender.ts';
import type * as Messenger from './page/messenger.ts';

export interface Contender {
  name: string;
  entry: string;
}

export const BRAIN: Contender = { name: 'Snappy Brain', entry: 'scripts/bench/page/brain.ts' };
export const PLAIN: Contender = { name: 'Plain JavaScript', entry: 'scripts/bench/page/plain.ts' };
export const SDK: Contender = { name: 'AI SDK', entry: 'scripts/bench/page/sdk.ts' };

export const TODAY: Exchange[] = data.today;

/** The 80 messages before today. Each `variant` ends differently, so that two contacts never share a cached prompt. */
export function longChat(variant = 0): Line[] {
  const cut = (variant * 3) % data.smallTalk.length;
  return linesOf([...data.details, ...data.smallTalk.slice(cut), ...data.smallTalk.slice(0, cut)]);
}

/** A page in which the contender answers for a host. Settings that name no server get a stand-in. */
export async function seat(lab: Lab, { entry }: Contender, histories: Histories, config: Partial<Config> = {}) {
  const page = await lab.page(histories);
  const messenger = await load<typeof Messenger>(page, 'scripts/bench/page/messenger.ts');
  const contender = await load<{ start: Start }>(page, entry);
  await messenger.evaluate(
    ({ connect }, { contender, settings, usesModel }) => connect(contender.start, settings, usesModel),
    {
      contender,
      settings: { ...UNHURRIED, modelChecks: 'off' as const, ...config },
      usesModel: 'llmEndpoint' in config,
    },
  );
  return {
    turn: (contact: string, exchange: Exchange) =>
      messenger.evaluate(({ turn }, { contact, exchange }) => turn(contact, exchange), { contact, exchange }),
    timeParse: () => messenger.evaluate(({ timeParse }) => timeParse()),
    close: () => page.close(),
  };
}
