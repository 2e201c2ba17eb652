import { existsSync, readdirSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from './build/index.ts';
import { Failure } from './lib/process.ts';
import { setUpToolchain } from './lib/toolchain.ts';

/** The default export of each file directly in `scripts/eval/`. */
export type Evaluation = (options: { dataDir: string | undefined }) => Promise<void>;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', multiple: true }, 'skip-build': { type: 'boolean' } },
});

// npm runs scripts in the checkout, and a relative path means the folder the user was in.
const dataDir = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0]);
if (dataDir && !existsSync(dataDir)) throw new Failure(`The data folder ${dataDir} does not exist.`);

const names = readdirSync('scripts/eval')
  .filter((file) => file.endsWith('.ts'))
  .map((file) => basename(file, '.ts'));
const unknown = values.only?.find((name) => !names.includes(name));
if (unknown) throw new Failure(`There is no evaluation "${unknown}". There are: ${names.join(', ')}.`);

await (values['skip-build'] ? setUpToolchain() : build());
for (const name of values.only ?? names) {
  console.log(`\n== ${name}`);
  const evaluation: { default: Evaluation } = await import(`./eval/${name}.ts`);
  await evaluation.default({ dataDir });
}
