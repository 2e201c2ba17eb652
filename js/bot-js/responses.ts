// bot.js has one slot for an answer, although its poll and its monitor can both be waiting for one.
const SLOT = '__SNAPPY_AI_RESPONSE__';

/** bot.js looks every 100 ms, so an answer that is still there after this long can make room for another. */
const TURN_MS = 250;

/** Longer than bot.js waits, even in a hidden tab, whose timers fire once a minute. */
const ABANDONED_MS = 150_000;

/**
 * What makes bot.js send nothing, where null makes it send a canned line. It tests the reply for truth, logs its
 * `substring`, and returns it from an async function, which turns this into null.
 */
const silence = () => Object.assign(Promise.resolve(null), { substring: () => '(the brain stays silent)' });

interface Posted {
  contact: string;
  response: { id: unknown; reply: string | ReturnType<typeof silence> };
  at: number;
}

/** Puts the answers in the slot by turns, until bot.js has collected each by emptying the slot. */
export class Responses {
  #offered: Posted | undefined;
  #queue: Posted[] = [];
  #turn: ReturnType<typeof setTimeout> | undefined;

  post(id: unknown, contact: string, reply: string | null): void {
    this.#queue.push({ contact, response: { id, reply: reply || silence() }, at: performance.now() });
    if (this.#uncollected()) this.#turn ??= setTimeout(() => this.#offerNext(), TURN_MS);
    else this.#offerNext();
  }

  /** Turns the replies that bot.js has not collected into silence, and names their contacts. */
  takeBack(): string[] {
    const spoken = [this.#uncollected() ?? [], this.#queue]
      .flat()
      .filter((it) => typeof it.response.reply === 'string');
    for (const { response } of spoken) response.reply = silence();
    return spoken.map(({ contact }) => contact);
  }

  #uncollected(): Posted | undefined {
    return Reflect.get(globalThis, SLOT) === this.#offered?.response ? this.#offered : undefined;
  }

  #offerNext(): void {
    const passedOver = this.#uncollected();
    if (passedOver && performance.now() - passedOver.at < ABANDONED_MS) this.#queue.push(passedOver);
    this.#offered = this.#queue.shift();
    Reflect.set(globalThis, SLOT, this.#offered?.response);
    clearTimeout(this.#turn);
    this.#turn = this.#queue.length > 0 ? setTimeout(() => this.#offerNext(), TURN_MS) : undefined;
  }
}
