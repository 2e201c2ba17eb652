import { once } from 'node:events';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../../scripts/lib/http.ts';
import { configFor } from '../../scripts/lib/model-server.ts';

const CHAT = '/v1/chat/completions';

/** One server-sent event. */
export const sse = (data) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;

/** One event of a streamed completion. */
export const delta = (delta, finishReason = null) =>
  sse({ choices: [{ index: 0, delta, finish_reason: finishReason }] });

/** Turns an answer's `text` and `toolCalls` into the chunks of a completion, streamed or whole. */
function completion(answer, streamed) {
  const { top, toolCalls, hang } = answer;
  const { text = Object.keys(top ?? {})[0] ?? '', finishReason = toolCalls ? 'tool_calls' : 'stop' } = answer;
  const calls = toolCalls?.map(({ name, arguments: args = {} }, index) => ({
    index,
    id: `call_${index}`,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }));
  if (!streamed) {
    const message = { role: 'assistant', content: text, tool_calls: calls };
    const rivals = Object.entries(top ?? {}).map(([token, share]) => ({ token, logprob: Math.log(share) }));
    const logprobs = top && { content: [{ token: text, top_logprobs: rivals }] };
    return hang ? [] : [JSON.stringify({ choices: [{ index: 0, message, logprobs, finish_reason: finishReason }] })];
  }
  const words = text.split(/(?= )/).map((content) => delta({ content }));
  return [
    ...words,
    ...(calls ? [delta({ tool_calls: calls })] : []),
    ...(hang ? [] : [delta({}, finishReason), sse('[DONE]')]),
  ];
}

async function send(response, answer, streamed) {
  const { status = 200, json, hang, gapMs = answer.chunks ? 5 : 0 } = answer;
  const chunks = answer.chunks ?? (json === undefined ? completion(answer, streamed) : [JSON.stringify(json)]);
  const type = streamed && json === undefined ? 'text/event-stream' : 'application/json';
  response.setHeader('Content-Type', type);
  response.writeHead(status, answer.headers).flushHeaders();
  for await (const chunk of chunks) {
    if (response.destroyed) return;
    response.write(chunk);
    if (gapMs) await sleep(gapMs);
  }
  if (answer.drop) response.destroy();
  else if (!hang) response.end();
}

/**
 * An OpenAI-style server on loopback, stopped when test `t` ends.
 *
 * `script` answers chat requests. It is an answer, a list of them (the last one repeats), or a function
 * `(body, request) => answer`, which may be async. It can be replaced later, as `server.script`.
 * An answer is the reply's text, or an object with some of:
 *
 * - `text`, `toolCalls: [{ name, arguments }]`, `finishReason`: a completion, streamed if the request asked for that
 * - `top: { token: probability }`: one token, the first of these, with `logprobs`
 * - `json`, or `chunks` (strings or bytes, from any iterable): the body exactly as given
 * - `status`, `headers`, `gapMs` between chunks
 * - `hang: true` never ends the body, and `drop: true` cuts the connection after it
 *
 * `routes` gives answers, or functions for them, for other paths. `cors: false` sends no CORS headers.
 *
 * `server.requests` has every request but preflights, as `{ method, path, headers, body, closed }`, where `closed`
 * resolves when its connection is done with. `server.chats` has the chat requests' bodies.
 */
export async function scriptedServer(t, script = 'Sounds good.', options = {}) {
  const { cors = true, models = ['local-model'], contextSize = 4096, supportsTools = true, port } = options;
  const routes = {
    '/v1/models': { json: { object: 'list', data: models.map((id) => ({ id, object: 'model' })) } },
    '/props': {
      json: {
        default_generation_settings: { n_ctx: contextSize },
        chat_template_caps: { supports_tools: supportsTools },
      },
    },
    ...options.routes,
  };
  const arrivals = new EventTarget();

  function scripted(path) {
    if (path !== CHAT) return routes[path.split('?')[0]] ?? { status: 404, json: { error: { message: 'Not found' } } };
    const { script, chats } = server;
    return Array.isArray(script) ? script[Math.min(chats.length, script.length) - 1] : script;
  }

  async function handle(incoming, response) {
    const { method, url: path, headers } = incoming;
    if (cors) {
      response.setHeader('Access-Control-Allow-Origin', headers.origin ?? '*');
      response.setHeader('Access-Control-Allow-Headers', headers['access-control-request-headers'] ?? '*');
      response.setHeader('Access-Control-Expose-Headers', '*');
    }
    if (method === 'OPTIONS') return response.writeHead(204).end();

    const closed = once(response, 'close');
    const text = await readText(incoming).catch(() => null);
    if (text === null) return;
    const request = { method, path, headers, body: text ? JSON.parse(text) : undefined, closed };
    server.requests.push(request);
    if (path === CHAT) server.chats.push(request.body);
    arrivals.dispatchEvent(new Event('request'));

    const source = scripted(path);
    const answer = typeof source === 'function' ? await source(request.body, request) : source;
    await send(response, typeof answer === 'string' ? { text: answer } : answer, request.body?.stream === true);
  }

  const listening = await listen(handle, port);
  t.after(listening.stop);
  const server = {
    ...listening,
    script,
    requests: [],
    chats: [],
    config: configFor(listening.url),
    /** Resolves with the `count`th chat request, once it has come. */
    async chatRequest(count = 1) {
      while (server.chats.length < count) await once(arrivals, 'request');
      return server.requests.filter(({ path }) => path === CHAT)[count - 1];
    },
  };
  return server;
}
