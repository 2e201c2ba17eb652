import type { Brain, Options } from '#core';
import { openMailbox } from './mailbox.ts';
import { relayFetch } from './relay/page.ts';
import { Supervisor } from './supervisor.ts';

export { version } from '../package.json';
export { relayFetch };

/** A registered symbol, so that every copy of this code in the page finds the same brain. */
const INSTALLED = Symbol.for('snappy-brain.installed');
const page: typeof globalThis & { [INSTALLED]?: Promise<Brain> } = globalThis;

export async function create(options?: Options): Promise<Brain> {
  return (await Supervisor.start(options)).brain;
}

export function install(options?: Options): Promise<Brain> {
  page[INSTALLED] ??= installFresh(options).catch((error) => {
    delete page[INSTALLED];
    throw error;
  });
  return page[INSTALLED];
}

async function installFresh(options: Options | undefined): Promise<Brain> {
  const supervisor = await Supervisor.start(options);
  try {
    supervisor.call('__attach', [relayFetch()]);
    openMailbox(supervisor);
  } catch (error) {
    supervisor.brain.destroy();
    throw error;
  }
  supervisor.destroyed.addEventListener('abort', () => delete page[INSTALLED]);
  return supervisor.brain;
}
