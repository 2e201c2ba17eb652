import { existsSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type CondaProgram, fromConda, isCached } from './conda.ts';
import { inRoot } from './paths.ts';
import { Failure, prependToPath, probe, run, which } from './process.ts';

export const WASM_TARGET = 'wasm32-unknown-unknown';

const manifest = readFileSync(inRoot('Cargo.toml'), 'utf8');
const oldestRust = /^rust-version = "(.+)"/m.exec(manifest)?.[1] ?? '';

const RUST: CondaProgram = {
  command: 'cargo',
  folder: 'rust',
  packages: ['rust=1.96.0', `rust-std-${WASM_TARGET}=1.96.0`],
  advice:
    `Rust ${oldestRust} or later is needed, with the ${WASM_TARGET} target. Install it from https://rustup.rs, ` +
    `or run \`rustup update && rustup target add ${WASM_TARGET}\`.`,
};

function rustIsRecent(): boolean {
  const version = probe('rustc', ['--version'])?.split(' ')[1];
  return !!version && version.localeCompare(oldestRust, 'en', { numeric: true }) >= 0;
}

function hasWasmTarget(): boolean {
  return existsSync(probe('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]) ?? '');
}

async function addWasmTarget(): Promise<boolean> {
  if (!which('rustup')) return false;
  try {
    await run('rustup', ['target', 'add', WASM_TARGET]);
    return hasWasmTarget();
  } catch {
    console.log('rustup could not add the target, so conda-forge is tried next.');
    return false;
  }
}

async function setUpRust(): Promise<void> {
  // A cached copy means that rustup failed before, and it can be slow to fail.
  if (rustIsRecent() && (hasWasmTarget() || (!isCached(RUST) && (await addWasmTarget())))) return;
  prependToPath(dirname(await fromConda(RUST)));
}

function requireLinker(): void {
  if (process.platform === 'win32' || which('cc', 'x86_64-conda-linux-gnu-cc')) return;
  const command = process.platform === 'darwin' ? 'xcode-select --install' : 'sudo apt-get install build-essential';
  throw new Failure(`Rust needs a C linker. Install one with \`${command}\`, or your system's equivalent.`);
}

/** Puts a cargo that can build wasm on this process's PATH. */
export async function setUpToolchain(): Promise<void> {
  await setUpRust();
  requireLinker();
}

/** A minimal rustup profile leaves these out. */
export async function setUpLinters(): Promise<void> {
  if (probe('cargo', ['fmt', '--version']) && probe('cargo', ['clippy', '--version'])) return;
  if (!which('rustup')) throw new Failure('rustfmt and clippy are needed. Install them the way you installed Rust.');
  await run('rustup', ['component', 'add', 'rustfmt', 'clippy']);
}
