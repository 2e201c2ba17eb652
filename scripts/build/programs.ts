// The programs that the build compiles for itself, once for all checkouts.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inCache, inRoot } from '../lib/paths.ts';
import { prependToPath, probe, run } from '../lib/process.ts';

export interface Programs {
  /** Writes the glue for the wasm file `input` into `folder`. */
  bindgen(input: string, folder: string): Promise<void>;
  xz(input: string, output: string, preset: number): Promise<void>;
}

const version = /^wasm-bindgen = "=(.+)"/m.exec(readFileSync(inRoot('Cargo.toml'), 'utf8'))?.[1] ?? '';
const prefix = inCache(`wasm-bindgen-${version}`);

/** wasm-bindgen runs for seconds, so optimising it would cost more than it saves. */
const UNOPTIMISED = ['--debug', '--config', 'profile.dev.debug=false'];

function install(name: string, args: string[]): Promise<void> {
  console.log(`Compiling ${name} into ${prefix}. This is done once.`);
  return run('cargo', ['install', ...args, '--root', prefix, '--force']);
}

/** The path of one of the programs in `programs/`. */
async function ownProgram(name: 'bindgen' | 'xz', flags: string[] = []): Promise<string> {
  const path = join(prefix, 'bin', `snappy-${name}${process.platform === 'win32' ? '.exe' : ''}`);
  const source = ['--path', inRoot('scripts/build/programs'), '--locked', '--target-dir', inRoot('target/programs')];
  const which = ['--bin', `snappy-${name}`, '--features', name];
  if (!existsSync(path)) await install(`snappy-${name}`, [...source, ...which, ...flags]);
  return path;
}

function hasCommandLine(): boolean {
  prependToPath(join(prefix, 'bin'));
  return probe('wasm-bindgen', ['--version']) === `wasm-bindgen ${version}`;
}

/** Puts wasm-bindgen's whole command line on the PATH. It takes minutes, and only the wasm tests need it. */
export async function setUpTestRunner(): Promise<void> {
  if (!hasCommandLine()) await install('wasm-bindgen', ['wasm-bindgen-cli', '--version', version, ...UNOPTIMISED]);
}

async function setUpBindgen(): Promise<Programs['bindgen']> {
  if (hasCommandLine()) {
    const flags = ['--target', 'bundler', '--out-name', 'core'];
    return (input, folder) => run('wasm-bindgen', [input, '--out-dir', folder, ...flags]);
  }
  const program = await ownProgram('bindgen', UNOPTIMISED);
  return (input, folder) => run(program, [input, folder]);
}

export async function setUpPrograms(): Promise<Programs> {
  const bindgen = await setUpBindgen();
  const xz = await ownProgram('xz');
  return { bindgen, xz: (input, output, preset) => run(xz, [input, output, String(preset)]) };
}
