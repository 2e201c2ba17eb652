// What the messenger shows. It has more than the host's history: messages that got no reply, and why.
import type { Decision } from '#core';

export interface Entry {
  kind: 'them' | 'me' | 'owner' | 'typing' | Exclude<Decision['outcome'], 'reply'>;
  text: string;
}

const keyOf = (name: string) => `snappy_demo_chat:${name}`;

export const read = (name: string): Entry[] => JSON.parse(localStorage.getItem(keyOf(name)) ?? '[]');

export const add = (name: string, entry: Entry) =>
  localStorage.setItem(keyOf(name), JSON.stringify([...read(name), entry]));

export const clear = (name: string) => localStorage.removeItem(keyOf(name));
