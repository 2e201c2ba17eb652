// Stands between the page and llama-server, and notes what the server itself says that each request cost.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Listening, listen } from '../lib/http.ts';
import { configFor, type ModelServer } from '../lib/model-server.ts';

/** The tokens of one request. All are 0 for one that was cancelled before its first token. */
export interface Reading {
  /** Prompt tokens that were evaluated anew. */
  evaluated: number;
  /** Prompt tokens that came from the cache. */
  cached: number;
  generated: number;
  /** Its answer was set by `Meter.dictate`. */
  dictated: boolean;
}

/** Longer than the brain waits between two pieces of background work. */
const QUIET_MS = 2000;

const CORS = { 'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Headers': '*' };

function lastTimings(answer: string): Omit<Reading, 'dictated'> {
  const timings = answer.match(/"timings":\{[^}]*\}/g)?.at(-1);
  const { prompt_n = 0, cache_n = 0, predicted_n = 0 } = timings ? JSON.parse(`{${timings}}`).timings : {};
  return { evaluated: prompt_n, cached: cache_n, generated: predicted_n };
}

export class Meter {
  #listening!: Listening;
  #readings: Reading[] = [];
  #grammar: string | undefined;
  #open = 0;
  #lastActive = 0;

  private constructor(private readonly server: ModelServer) {}

  static async before(server: ModelServer): Promise<Meter> {
    const meter = new Meter(server);
    meter.#listening = await listen((request, response) => meter.#forward(request, response));
    return meter;
  }

  /** The settings that point a brain at the model, through the meter. */
  get config(): ModelServer['config'] {
    return configFor(this.#listening.url, this.server.config.modelName);
  }

  /** The readings since the last call. */
  take(): Reading[] {
    return this.#readings.splice(0);
  }

  /** While `action` runs, the model has to write exactly `reply`. It still computes every token. */
  async dictate<Result>(reply: string, action: () => Promise<Result>): Promise<Result> {
    const body = JSON.stringify({ content: reply });
    const response = await fetch(`${this.server.url}/tokenize`, { method: 'POST', body });
    const { tokens }: { tokens: number[] } = await response.json();
    // By token and not by letter, or the model would spell the same text in a different number of steps each time.
    this.#grammar = `root ::= ${tokens.map((id) => `<[${id}]>`).join(' ')}`;
    try {
      return await action();
    } finally {
      this.#grammar = undefined;
    }
  }

  /** Resolves once the brain has stopped asking. */
  async quiet(): Promise<void> {
    this.#lastActive = Date.now();
    while (this.#open > 0 || Date.now() - this.#lastActive < QUIET_MS) await sleep(100);
  }

  stop(): Promise<void> {
    return this.#listening.stop();
  }

  async #forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === 'OPTIONS') return void response.writeHead(204, CORS).end();
    const left = new AbortController();
    response.on('close', () => left.abort());
    const grammar = this.#grammar;
    const reading = { ...lastTimings(''), dictated: grammar !== undefined };
    let answer = '';
    this.#open++;
    try {
      const sent = await readText(request);
      if (sent) this.#readings.push(reading);
      // With timings on every token, a stream that the brain stops early is counted too.
      const body = sent ? JSON.stringify({ ...JSON.parse(sent), grammar, timings_per_token: true }) : undefined;
      const upstream = await fetch(this.server.url + request.url, {
        method: request.method,
        body,
        signal: left.signal,
      });
      response.writeHead(upstream.status, { ...CORS, 'Content-Type': upstream.headers.get('Content-Type') ?? '' });
      const write = (piece: string) => {
        answer = answer.slice(-1000) + piece;
        if (answer.includes('"timings"')) Object.assign(reading, lastTimings(answer));
        response.write(piece);
      };
      await upstream.body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
      response.end();
    } catch {
      response.destroy();
    } finally {
      this.#open--;
      this.#lastActive = Date.now();
    }
  }
}
