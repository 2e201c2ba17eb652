import { parseArgs } from 'node:util';
import { build } from './build/index.ts';

const { values } = parseArgs({ options: { dev: { type: 'boolean', default: false } } });
await build(values);
