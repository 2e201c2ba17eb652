// A peer: a brain in plain JavaScript, with the usual layout. Message counts and the last five messages are in the
// system prompt, the window slides, and each reply parses the whole store.
import type { StoredMessage } from '../../../www/host.ts';
import type { Start } from './contender.ts';

function describe(username: string, history: StoredMessage[]): string {
  const theirs = history.filter(({ from }) => from === 'them').length;
  return [
    `You are talking to ${username}.`,
    `Messages so far: ${history.length} (${theirs} from them, ${history.length - theirs} from you).`,
    'Recent messages:',
    ...history.slice(-5).map(({ from, text }) => `${from === 'them' ? 'Them' : 'You'}: ${text}`),
  ].join('\n');
}

export const start: Start =
  async (config, send = fetch) =>
  async (text, username) => {
    const store = JSON.parse(localStorage.getItem('snappy_memories') ?? '{}');
    const history: StoredMessage[] = store[username]?.messages ?? [];
    const recent = history.slice(-config.maxContextMessages);
    const messages = [
      { role: 'system', content: `${config.systemPrompt}\n\n${describe(username, history)}` },
      ...recent.map(({ from, text }) => ({ role: from === 'them' ? 'user' : 'assistant', content: text })),
      { role: 'user', content: text },
    ];
    const { modelName: model, temperature, maxTokens: max_tokens } = config;
    const response = await send(`${config.llmEndpoint}/v1/chat/completions`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify({ model, messages, temperature, max_tokens }),
    });
    return (await response.json()).choices[0].message.content;
  };
