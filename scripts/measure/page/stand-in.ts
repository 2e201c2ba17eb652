export type Fetch = (url: string, init?: RequestInit) => Promise<Response>;

const ENVELOPE = { id: 'chat', created: 0, model: 'stand-in' };

const event = (data: object) => `data: ${JSON.stringify({ ...ENVELOPE, ...data })}\n\n`;

/** A chunk for every four characters, which is about a token. */
function stream(text: string): ReadableStream<Uint8Array> {
  const tokens = text.match(/.{1,4}/gs) ?? [];
  const events = [
    ...tokens.map((content) => event({ choices: [{ index: 0, delta: { content } }] })),
    event({ choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] }),
    'data: [DONE]\n\n',
  ];
  const encoder = new TextEncoder();
  return new ReadableStream({
    start(controller) {
      for (const event of events) controller.enqueue(encoder.encode(event));
      controller.close();
    },
  });
}

/** A `fetch` with no server behind it. It answers each chat request at once, with what `reply` gives. */
export function standIn(reply: () => string): Fetch {
  return async (url, init) => {
    if (url.endsWith('/v1/models')) return Response.json({ data: [{ id: ENVELOPE.model }] });
    if (!url.endsWith('/v1/chat/completions')) return Response.json({}, { status: 404 });
    if (String(init?.body).includes('"stream":true')) {
      return new Response(stream(reply()), { headers: { 'Content-Type': 'text/event-stream' } });
    }
    const message = { role: 'assistant', content: reply() };
    return Response.json({ ...ENVELOPE, choices: [{ index: 0, message, finish_reason: 'stop' }] });
  };
}
