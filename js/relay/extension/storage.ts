// The brain's records, kept by the extension. A logout that clears the page's storage cannot reach them.
import type { Options } from '#core';

/** `flush` tries a failed write again, and reports it. */
const leaveToFlush = () => {};

/** Reads all of this origin's records. They are then served from memory, and each change is written behind. */
export async function openStorage(): Promise<Options['storage']> {
  const prefix = `${location.origin} `;
  const stored = Object.entries(await chrome.storage.local.get<Record<string, string>>(null));
  const items = new Map(
    stored.flatMap(([key, value]) => (key.startsWith(prefix) ? [[key.slice(prefix.length), value]] : [])),
  );
  let keys: string[] | undefined;
  /** The last write of each key, until it has gone through. */
  const writes = new Map<string, Promise<void>>();

  function write(key: string, value: string | undefined): Promise<void> {
    const { local } = chrome.storage;
    const last = value === undefined ? local.remove(prefix + key) : local.set({ [prefix + key]: value });
    writes.set(key, last);
    return last.then(() => {
      if (writes.get(key) === last) writes.delete(key);
    });
  }

  return {
    getItem: (key) => items.get(key) ?? null,
    setItem(key, value) {
      write(key, value).catch(leaveToFlush);
      if (!items.has(key)) keys = undefined;
      items.set(key, value);
    },
    removeItem(key) {
      if (!items.has(key)) return;
      write(key, undefined).catch(leaveToFlush);
      keys = undefined;
      items.delete(key);
    },
    async flush() {
      await Promise.all([...writes].map(([key, last]) => last.catch(() => write(key, items.get(key)))));
    },
    key(index) {
      keys ??= [...items.keys()];
      return keys[index] ?? null;
    },
    get length() {
      return items.size;
    },
  };
}
