import type { Brain, Decision } from '#core';
import * as host from './host.ts';
import type { Entry } from './view.ts';

/** A small model on a slow processor can need far longer than the real host's 30 s. */
export const PATIENCE_MS = 180_000;

const CAPTIONS = { skip: 'No reply', handoff: 'Left for the owner', error: 'Failed' };

function explain(decision: Decision | undefined): Entry {
  if (!decision || decision.outcome === 'reply') return { kind: 'error', text: 'The brain did not answer.' };
  return { kind: decision.outcome, text: decision.detail, caption: `${CAPTIONS[decision.outcome]} · ${decision.code}` };
}

/** What each chat shows: the host's history, and beside it the messages that got no reply, with the reason. */
export class Chats {
  readonly #entries = new Map<string, Entry[]>();
  /** Lines that wait for their turn, by contact. They go to the brain as one burst. */
  readonly #waiting = new Map<string, string[]>();
  readonly #decisions = new Map<string, Decision>();
  #answering: string | undefined;

  constructor(
    private readonly brain: Brain,
    private readonly onChange: () => void,
  ) {
    // The mailbox carries only the reply. The reason comes with this event.
    brain.on('complete', ({ userId, decision }) => {
      if (userId && decision) this.#decisions.set(userId, decision);
    });
  }

  entries(name: string): Entry[] {
    const busy = this.#answering === name || this.#waiting.has(name);
    return busy ? [...this.#log(name), { kind: 'typing', text: 'Thinking…' }] : this.#log(name);
  }

  send(name: string, text: string): void {
    this.#log(name).push({ kind: 'them', text });
    this.#waiting.set(name, [...(this.#waiting.get(name) ?? []), text]);
    this.onChange();
    if (this.#answering === undefined) this.#answerWaiting();
  }

  async clear(name: string): Promise<void> {
    this.#waiting.delete(name);
    this.#entries.delete(name);
    host.deleteContact(name);
    this.brain.resetConversation(name);
    await this.brain.forget(name);
    this.onChange();
  }

  #log(name: string): Entry[] {
    const stored = () => host.memory.loadAll()[name]?.messages.map(({ from, text }) => ({ kind: from, text }));
    const log = this.#entries.get(name) ?? stored() ?? [];
    this.#entries.set(name, log);
    return log;
  }

  /** The mailbox holds one request, so contacts take turns. The loop also visits those who are added while it runs. */
  async #answerWaiting(): Promise<void> {
    for (const [name, lines] of this.#waiting) {
      this.#waiting.delete(name);
      this.#decisions.delete(name);
      this.#answering = name;
      const log = this.#log(name);
      const reply = await host.receive(name, lines, (text) => host.askMailbox(name, text, PATIENCE_MS));
      log.push(reply === null ? explain(this.#decisions.get(name)) : { kind: 'me', text: reply });
      this.#answering = undefined;
      this.onChange();
    }
  }
}
