import type { Config } from '#core';
import type { Fetch } from '../../measure/page/stand-in.ts';

/** The host's way to ask for a reply. */
export type FindReply = (text: string, username: string) => Promise<string | null>;

/** A contender is a module with this as its `start`. The peers read only the settings that they have a use for. */
export type Start = (config: Config, fetch?: Fetch) => Promise<FindReply>;
