import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { root } from './paths.ts';

/** A failure whose message says all there is to say, so it is shown without a stack. */
export class Failure extends Error {
  override name = 'Failure';
}

const running = new Set<ChildProcess>();

process.on('exit', () => {
  for (const child of running) child.kill();
});
// Left to itself, a signal would end the process without the `exit` event.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

/** Starts a program that will not outlive this process. */
export function launch(command: string, args: string[], options: SpawnOptions = {}): ChildProcess {
  const child = spawn(command, args, { cwd: root, ...options, env: { ...process.env, ...options.env } });
  running.add(child);
  child.on('exit', () => running.delete(child));
  return child;
}

async function succeeded(child: ChildProcess): Promise<void> {
  const [status, signal] = await once(child, 'close');
  const [command = '', ...args] = child.spawnargs;
  if (status !== 0) throw new Failure(`\`${[basename(command), ...args].join(' ')}\` ended with ${signal ?? status}.`);
}

/** Runs a program to its end, showing its output. */
export function run(command: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  return succeeded(launch(command, args, { stdio: 'inherit', ...options }));
}

/** Runs a program to its end, and returns what it printed. */
export async function capture(command: string, args: string[], options: SpawnOptions = {}): Promise<string> {
  const child = launch(command, args, { stdio: ['ignore', 'pipe', 'inherit'], ...options });
  let output = '';
  child.stdout?.setEncoding('utf8').on('data', (text) => {
    output += text;
  });
  await succeeded(child);
  return output;
}

/** What a quick command prints, or nothing where it is missing or fails. */
export function probe(command: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/** The path of the first of `names` that is on the PATH. */
export function which(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return names.flatMap((name) => folders.map((folder) => join(folder, name + suffix))).find(existsSync);
}

export function prependToPath(folder: string): void {
  process.env.PATH = folder + delimiter + process.env.PATH;
}
