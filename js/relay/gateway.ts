import { authorise, type Policy } from './policy.ts';
import { decode, type PageMessage, type RelayedRequest, RelayRefusal, type ResponsePart } from './protocol.ts';

/** Sends a request with no cookies and follows no redirect. Emits the head and the chunks, and resolves at the end. */
export type Transport = (
  request: RelayedRequest,
  signal: AbortSignal,
  emit: (part: ResponsePart) => void,
) => Promise<void>;

export const fetchTransport: Transport = async ({ url, ...init }, signal, emit) => {
  const response = await fetch(url, { ...init, signal, credentials: 'omit', redirect: 'error' });
  emit({ type: 'head', status: response.status, headers: [...response.headers] });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  while (reader) {
    const { done, value } = await reader.read();
    if (done) return;
    emit({ type: 'chunk', text: value });
  }
};

/** The privileged side of one page: checks each request against the policy, sends it, and streams the answer back. */
export class Gateway {
  readonly #open = new Map<string, AbortController>();

  /** `policy` is asked for each request, so a change applies at once. It throws to refuse the page. */
  constructor(
    private readonly policy: () => Policy | Promise<Policy>,
    private readonly transport: Transport,
    private readonly reply: (text: string) => void,
  ) {}

  /** Takes a message from the page, which is not trusted. Never rejects. */
  async receive(text: unknown): Promise<void> {
    const message = decode<PageMessage>(text);
    if (typeof message?.id !== 'string') return;
    const { id } = message;
    if (message.type === 'abort') this.#open.get(id)?.abort();
    if (message.type !== 'request' || this.#open.has(id)) return;

    const controller = new AbortController();
    const emit = (part: ResponsePart) => {
      if (!controller.signal.aborted) this.reply(JSON.stringify({ id, ...part }));
    };
    this.#open.set(id, controller);
    try {
      const request = authorise(message, await this.policy());
      controller.signal.throwIfAborted();
      await this.transport(request, controller.signal, emit);
      emit({ type: 'end' });
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      emit({ type: 'error', message, refused: error instanceof RelayRefusal });
    } finally {
      this.#open.delete(id);
    }
  }

  /** Aborts the open requests, because the page has gone. */
  abortAll(): void {
    for (const controller of this.#open.values()) controller.abort();
  }
}
