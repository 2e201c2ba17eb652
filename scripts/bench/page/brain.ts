import type { Start } from './contender.ts';

export const start: Start = async (config, fetch) => (await SnappyBrain.create({ config, fetch })).findReply;
