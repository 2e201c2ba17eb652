import type { Brain, Decision } from '#core';
import * as host from './host.ts';
import type { Entry } from './transcripts.ts';
import * as transcripts from './transcripts.ts';

/** A small model on a slow processor can need far longer than the real host's 30 s. */
export const PATIENCE_MS = 180_000;

function explain(decision: Decision | undefined): Entry {
  if (!decision || decision.outcome === 'reply') return { kind: 'error', text: 'The brain did not answer.' };
  return { kind: decision.outcome, text: decision.detail };
}

/** The messenger's chats. It fires `change` whenever one of them looks different. */
export class Chats extends EventTarget {
  /** Lines that wait for their turn, by contact. They go to the brain as one burst. */
  readonly #waiting = new Map<string, string[]>();
  readonly #decisions = new Map<string, Decision>();
  #answering: string | undefined;

  /** The mailbox carries only the reply. The reason for silence comes with an event. */
  listenTo(brain: Brain): void {
    brain.on('complete', ({ userId, decision }) => {
      if (userId && decision) this.#decisions.set(userId, decision);
    });
  }

  entries(name: string): Entry[] {
    const busy = this.#answering === name || this.#waiting.has(name);
    return [...transcripts.read(name), ...(busy ? [{ kind: 'typing', text: 'Thinking…' } as const] : [])];
  }

  /** The contact writes. */
  receive(name: string, text: string): void {
    this.#waiting.set(name, [...(this.#waiting.get(name) ?? []), text]);
    this.#show(name, { kind: 'them', text });
    if (this.#answering === undefined) this.#answerWaiting();
  }

  /** The owner writes in the messenger, or the brain sends something from its inbox. */
  send(name: string, text: string, kind: 'owner' | 'me'): void {
    host.memory.addMessage(name, text, false);
    this.#show(name, { kind, text });
  }

  /** As in a messenger, this deletes the messages. The brain's notes and inbox are not the messenger's to delete. */
  clear(name: string): void {
    this.#waiting.delete(name);
    transcripts.clear(name);
    host.deleteContact(name);
    this.dispatchEvent(new Event('change'));
  }

  #show(name: string, entry: Entry): void {
    transcripts.add(name, entry);
    this.dispatchEvent(new Event('change'));
  }

  /** The mailbox holds one request, so contacts take turns. The loop also visits those who are added while it runs. */
  async #answerWaiting(): Promise<void> {
    for (const [name, lines] of this.#waiting) {
      this.#waiting.delete(name);
      this.#decisions.delete(name);
      this.#answering = name;
      const reply = await host.receive(name, lines, (text) => host.askMailbox(name, text, PATIENCE_MS));
      this.#answering = undefined;
      this.#show(name, reply === null ? explain(this.#decisions.get(name)) : { kind: 'me', text: reply });
    }
  }
}
