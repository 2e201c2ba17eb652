import type { StoredMessage } from '../../../www/host.ts';

/** What a contact wrote, and the answer to it. */
export interface Exchange {
  them: string;
  me: string;
}

export type Line = Omit<StoredMessage, 'timestamp'>;
export type Histories = Record<string, Line[]>;

const HOUR = 3_600_000;

export const linesOf = (exchanges: Exchange[]): Line[] =>
  exchanges.flatMap(({ them, me }) => [
    { from: 'them', text: them },
    { from: 'me', text: me },
  ]);

/** The text of `snappy_memories`. Lines without a time of their own came an hour apart, until an hour ago. */
export function hostStore(histories: Histories): string {
  const now = Date.now();
  const contacts = Object.entries(histories).map(([username, lines]) => {
    const messages = lines.map((line, index) => ({ timestamp: now - (lines.length - index) * HOUR, ...line }));
    return [username, { username, messages, firstSeen: messages[0]?.timestamp, lastSeen: messages.at(-1)?.timestamp }];
  });
  return JSON.stringify(Object.fromEntries(contacts));
}
