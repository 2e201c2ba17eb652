import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** A path in the checkout. */
export const inRoot = (...parts: string[]) => join(root, ...parts);

/** A path among the downloaded tools and models, which every checkout shares. */
export const inCache = (...parts: string[]) =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'snappy-brain', ...parts);
