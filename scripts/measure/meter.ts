// Stands between the page and the model server, and notes what each request cost.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Listening, listen } from '../lib/http.ts';
import { configFor, type ModelServer, type ServerKind } from '../lib/model-server.ts';

interface Cost {
  /** Prompt tokens that were evaluated anew. Only llama.cpp tells them from those in its cache. */
  evaluated: number;
  prompt: number;
  generated: number;
  readingMs: number;
  writingMs: number;
}

/** One request. Its cost is 0 if it was cancelled before its first token. */
export interface Reading extends Cost {
  purpose: 'reply' | 'check' | 'prewarm' | 'background';
  /** The brain hung up before the server had answered. */
  gaveWay: boolean;
}

export interface MeterOptions {
  kind?: ServerKind;
  /** `false` removes `n_cache_reuse`, as Ollama does. */
  shiftsCache?: boolean;
}

interface Dictation {
  reply: string;
  /** Fields that hold the model to the reply, or to its length. */
  fields: object;
}

interface ChatBody {
  stream?: boolean;
  max_tokens?: number;
  logprobs?: boolean;
  response_format?: object;
}

/** Longer than the brain waits between two pieces of background work. */
const QUIET_MS = 2000;
const CHARACTERS_PER_TOKEN = 4;

const CORS = { 'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Headers': '*' };
const NO_COST: Cost = { evaluated: 0, prompt: 0, generated: 0, readingMs: 0, writingMs: 0 };

function lastObject(answer: string, key: string): Record<string, number> | undefined {
  const found = answer.match(new RegExp(`"${key}":\\{[^{}]*(\\{[^{}]*\\}[^{}]*)?\\}`, 'g'))?.at(-1);
  return found && JSON.parse(`{${found}}`)[key];
}

/** llama.cpp times itself. Ollama gives only counts, so its reading is the time to its first token. */
function costOf(answer: string, firstTokenMs: number, totalMs: number): Cost {
  const timings = lastObject(answer, 'timings');
  if (timings) {
    const { prompt_n = 0, cache_n = 0, predicted_n = 0, prompt_ms = 0, predicted_ms = 0 } = timings;
    const counts = { evaluated: prompt_n, prompt: prompt_n + cache_n, generated: predicted_n };
    return { ...counts, readingMs: prompt_ms, writingMs: predicted_ms };
  }
  const { prompt_tokens: prompt = 0, completion_tokens: generated = 0 } = lastObject(answer, 'usage') ?? {};
  return { evaluated: Number.NaN, prompt, generated, readingMs: firstTokenMs, writingMs: totalMs - firstTokenMs };
}

function purposeOf(body: ChatBody, isContactWaiting: boolean): Reading['purpose'] {
  if (body.max_tokens === 1 && !body.logprobs) return 'prewarm';
  if (!isContactWaiting || body.response_format) return 'background';
  return body.logprobs ? 'check' : 'reply';
}

function completionOf(content: string, isStreamed: boolean): string {
  const choice = { index: 0, [isStreamed ? 'delta' : 'message']: { role: 'assistant', content } };
  const json = JSON.stringify({ choices: [{ ...choice, finish_reason: 'stop' }] });
  return isStreamed ? `data: ${json}\n\ndata: [DONE]\n\n` : json;
}

export class Meter {
  #listening!: Listening;
  #readings: Reading[] = [];
  #dictation: Dictation | undefined;
  #open = 0;
  #lastActive = 0;

  private constructor(
    private readonly server: ModelServer,
    private readonly options: MeterOptions,
  ) {}

  static async before(server: ModelServer, options: MeterOptions = {}): Promise<Meter> {
    const meter = new Meter(server, options);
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

  /** While `action` runs, the model's reply is exactly `reply`. It still computes every token. */
  async dictate<Result>(reply: string, action: () => Promise<Result>): Promise<Result> {
    this.#dictation = { reply, fields: await this.#fieldsFor(reply) };
    try {
      return await action();
    } finally {
      this.#dictation = undefined;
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

  /** Ollama takes no grammar, so it writes as much as the reply is long, and its words are then replaced. */
  async #fieldsFor(reply: string): Promise<object> {
    if (this.options.kind === 'ollama') {
      const max_tokens = Math.ceil(reply.length / CHARACTERS_PER_TOKEN);
      return { max_tokens, seed: 1, stream: true, stream_options: { include_usage: true } };
    }
    const body = JSON.stringify({ content: reply });
    const response = await fetch(`${this.server.url}/tokenize`, { method: 'POST', body });
    const { tokens }: { tokens: number[] } = await response.json();
    // By token and not by letter, or the model would spell the same text in a different number of steps each time.
    return { grammar: `root ::= ${tokens.map((id) => `<[${id}]>`).join(' ')}` };
  }

  async #forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === 'OPTIONS') return void response.writeHead(204, CORS).end();
    const left = new AbortController();
    response.on('close', () => left.abort());
    this.#open++;
    try {
      const [url, sent] = [this.server.url + request.url, await readText(request)];
      if (sent) return await this.#measure(url, JSON.parse(sent), response, left.signal);
      const page = await fetch(url, { signal: left.signal });
      response.writeHead(page.status, CORS).end(await page.text());
    } catch {
      response.destroy();
    } finally {
      this.#open--;
      this.#lastActive = Date.now();
    }
  }

  async #measure(url: string, sent: ChatBody, response: ServerResponse, signal: AbortSignal): Promise<void> {
    const reading: Reading = { ...NO_COST, purpose: purposeOf(sent, this.#dictation !== undefined), gaveWay: true };
    this.#readings.push(reading);
    const dictation = reading.purpose === 'reply' ? this.#dictation : undefined;
    const replacement = this.options.kind === 'ollama' && dictation && completionOf(dictation.reply, !!sent.stream);
    const withheld = this.options.shiftsCache === false && { n_cache_reuse: undefined };
    // With timings on every token, a stream that the brain stops early is counted too.
    const body = JSON.stringify({ ...sent, ...dictation?.fields, ...withheld, timings_per_token: true });

    const started = performance.now();
    const upstream = await fetch(url, { method: 'POST', body, signal });
    response.writeHead(upstream.status, {
      ...CORS,
      'Content-Type': sent.stream ? 'text/event-stream' : 'application/json',
    });
    let [answer, firstTokenMs] = ['', 0];
    const write = (piece: string) => {
      firstTokenMs ||= performance.now() - started;
      answer = answer.slice(-1000) + piece;
      Object.assign(reading, costOf(answer, firstTokenMs, performance.now() - started), { gaveWay: false });
      if (!replacement) response.write(piece);
    };
    await upstream.body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
    response.end(replacement || undefined);
  }
}
