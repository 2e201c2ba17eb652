// A peer: Vercel's AI SDK, streaming, with a fixed system prompt and a sliding window. MiniSearch is in the bundle as
// the search that such a brain would need, and no reply pays for it.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { type ModelMessage, streamText } from 'ai';
import type { StoredMessage } from '../../../www/host.ts';
import type { Start } from './contender.ts';

export { default as MiniSearch } from 'minisearch';

const toMessage = ({ from, text }: StoredMessage): ModelMessage =>
  from === 'them' ? { role: 'user', content: text } : { role: 'assistant', content: text };

export const start: Start = async (config, send) => {
  const provider = createOpenAICompatible({
    name: 'local',
    baseURL: `${config.llmEndpoint}/v1`,
    fetch: send && ((url, init) => send(String(url), init)),
  });
  const model = provider(config.modelName);
  return async (text, username) => {
    const store = JSON.parse(localStorage.getItem('snappy_memories') ?? '{}');
    const recent: StoredMessage[] = store[username]?.messages.slice(-config.maxContextMessages) ?? [];
    return streamText({
      model,
      system: config.systemPrompt,
      messages: [...recent.map(toMessage), { role: 'user', content: text }],
      temperature: config.temperature,
      maxOutputTokens: config.maxTokens,
    }).text;
  };
};
