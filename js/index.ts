import type { Brain, Options } from '#core';
import { openMailbox } from './mailbox.ts';
import { Supervisor } from './supervisor.ts';
import { compile } from './wasm.ts';

export { version } from '../package.json';
export { relayFetch } from './relay/page.ts';

/** A registered symbol, so that every copy of this code in the page finds the same brain. */
const INSTALLED = Symbol.for('snappy-brain.installed');
const page: typeof globalThis & { [INSTALLED]?: Promise<Brain> } = globalThis;

export async function create(options?: Options): Promise<Brain> {
  return new Supervisor(await compile(), options).brain;
}

export function install(options?: Options): Promise<Brain> {
  page[INSTALLED] ??= installFresh(options).catch((error) => {
    delete page[INSTALLED];
    throw error;
  });
  return page[INSTALLED];
}

async function installFresh(options: Options | undefined): Promise<Brain> {
  const supervisor = new Supervisor(await compile(), options);
  try {
    supervisor.call('attach');
    openMailbox(async (request) => supervisor.call('answerMailbox', [request]), supervisor.destroyed);
  } catch (error) {
    supervisor.brain.destroy();
    throw error;
  }
  supervisor.destroyed.addEventListener('abort', () => delete page[INSTALLED]);
  return supervisor.brain;
}
