// The command line that `npm run eval` and `npm run bench` share.
import { existsSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from '../build/index.ts';
import { launchBrowser } from '../lib/browser.ts';
import { inRoot } from '../lib/paths.ts';
import { Failure } from '../lib/process.ts';
import { Lab, type LabOptions } from './lab.ts';

export interface Part {
  about: string;
  usesModel: boolean;
  run(lab: Lab): Promise<void>;
}

type Parts = Record<string, Part>;

const OPTIONS = `  DATA_DIR       The folder that holds locomo/ and r-u-a-robot/, for the parts that use them
  --only NAMES   Parts, separated by commas. \`model\` and \`no-model\` stand for the parts with and without one
  --share 0.1    Runs this share of each part, to try it out
  --server KIND  llama.cpp, the default, or ollama
  --model SIZE   SmolLM2-360M, the default, or 135M
  --turns 12     The most turns in a timed chat
  --skip-build   Uses dist/ as it is
  --verbose      Prints the transcripts or the misses

The model runs on a server of its own, or on the one that SNAPPY_LLAMA_URL or SNAPPY_OLLAMA_URL names, as SNAPPY_MODEL.`;

function usage(command: string, parts: Parts): string {
  const list = Object.entries(parts).map(
    ([name, { about, usesModel }]) => `  ${name.padEnd(15)}${about}${usesModel ? ' (model)' : ''}`,
  );
  return `npm run ${command} -- [DATA_DIR] [options]\n\n${list.join('\n')}\n\n${OPTIONS}`;
}

function select(parts: Parts, wanted: string): [string, Part][] {
  const found = Object.entries(parts).filter(([name, { usesModel }]) =>
    [name, usesModel ? 'model' : 'no-model'].includes(wanted),
  );
  if (found.length === 0) throw new Failure(`There is no "${wanted}". There are: ${Object.keys(parts).join(', ')}.`);
  return found;
}

function oneOf<Choice extends string>(option: string, given: string, choices: Choice[]): Choice {
  const choice = choices.find((it) => it.toLowerCase() === given.toLowerCase());
  if (!choice) throw new Failure(`--${option} takes ${choices.join(' or ')}, not "${given}".`);
  return choice;
}

type Given = Partial<Record<'share' | 'server' | 'model' | 'turns', string> & { verbose: boolean }>;

function labOptions(folder: string | undefined, given: Given): LabOptions {
  const { share: shareText = '1', server = 'llama.cpp', model = '360M', verbose = false } = given;
  // npm runs scripts in the checkout, and a relative path means the folder the user was in.
  const dataDir = folder && resolve(process.env.INIT_CWD ?? '.', folder);
  if (dataDir && !existsSync(dataDir)) throw new Failure(`The data folder ${dataDir} does not exist.`);
  const share = Number(shareText);
  if (!(share > 0 && share <= 1)) throw new Failure(`--share takes a number above 0 and up to 1, not "${shareText}".`);
  const turns = Math.floor(Number(given.turns ?? Number.POSITIVE_INFINITY));
  if (!(turns >= 1)) throw new Failure(`--turns takes a number from 1, not "${given.turns}".`);
  const kind = oneOf('server', server, ['llama.cpp', 'ollama']);
  return { dataDir, share, verbose, kind, model: oneOf('model', model, ['360M', '135M']), turns };
}

function hardware(): string {
  const processor = `${cpus()[0]?.model.trim() ?? 'Unknown processor'}, ${availableParallelism()} cores`;
  return `${processor}, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()}, load ${loadavg()[0]?.toFixed(1)}`;
}

/** Runs the parts that the command line asks for. A missed target is reported, and only a broken part fails the run. */
export async function runSuite(command: string, parts: Parts): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: 'string', multiple: true },
      share: { type: 'string' },
      server: { type: 'string' },
      model: { type: 'string' },
      turns: { type: 'string' },
      'skip-build': { type: 'boolean' },
      verbose: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  if (values.help) return console.log(usage(command, parts));
  const names = values.only?.flatMap((list) => list.split(',')) ?? Object.keys(parts);
  const chosen = new Map(names.flatMap((name) => select(parts, name)));
  const options = labOptions(positionals[0], values);

  if (!values['skip-build']) await build();
  if (!existsSync(inRoot('dist/snappy-brain.js'))) throw new Failure('dist/ is not built. Leave out --skip-build.');

  const browser = await launchBrowser();
  const lab = new Lab(browser, options);
  console.log(`${hardware()}, ${browser.browserType().name()} ${browser.version()}`);
  if (options.share < 1) console.log(`A trial at ${options.share} of the size: its figures are not results.`);

  const broken: string[] = [];
  for (const [name, part] of chosen) {
    console.log(`\n== ${name}: ${part.about}`);
    const started = Date.now();
    try {
      await part.run(lab);
    } catch (error) {
      broken.push(name);
      console.error(error instanceof Failure ? error.message : error);
    }
    await lab.closePages();
    console.log(`(${Math.round((Date.now() - started) / 1000)} s)`);
  }
  await lab.close();
  if (broken.length > 0) throw new Failure(`Did not finish: ${broken.join(', ')}.`);
}
