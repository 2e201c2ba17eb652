import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { inRoot } from '../lib/paths.ts';
import { capture, Failure } from '../lib/process.ts';

/** A member of the generated class that is not part of `Brain`, with its comment. */
const INTERNAL_MEMBER =
  /^(?: {4}\/\*\*\n(?: {5}\*.*\n)+)? {4}(?:private |static |\[Symbol|(?:free|attach|answerMailbox)\().*\n/gm;

const GLUE = `
export const deflatedWasm: string;
export const asyncMethods: string[];
export function createGlue(): {
  Core: typeof Core;
  importModule: string;
  imports: WebAssembly.ModuleImports;
  start(exports: WebAssembly.Exports): void;
};
`;

const ENTRY_POINTS = `
export const version: string;
/** A brain with no effect on the page. Rejects, naming the field, on an invalid \`config\`. */
export function create(options?: Options): Promise<Brain>;
/** \`create\`, then answer the host's mailbox and add the overlay's button. A second call returns the same brain. */
export function install(options?: Options): Promise<Brain>;
/** A \`fetch\` option that goes through the extension, the Electron preload or the userscript. */
export function relayFetch(): (url: string, init?: RequestInit) => Promise<Response>;
`;

const GLOBAL = `import type * as api from './snappy-brain.mjs';

declare global {
  /** Defined by \`snappy-brain.js\`. */
  var SnappyBrain: typeof api;
}
`;

async function dataTypes(): Promise<string> {
  if (!existsSync(inRoot('examples/declarations.rs'))) return '';
  return capture('cargo', ['run', '--quiet', '--example', 'declarations', '--features', 'declarations']);
}

/** Joins the data types that ts-rs derives to the methods that wasm-bindgen describes. */
export async function writeDeclarations(bindgenOutput: string): Promise<void> {
  const bindings = bindgenOutput.replace(/^\/\* [te]slint.*\n/gm, '');
  const coreClass = /^export class Core \{\n[\s\S]*?^\}\n/m.exec(bindings)?.[0] ?? '';
  const brain = coreClass.replace('class Core', 'interface Brain').replace(INTERNAL_MEMBER, '');
  const types = `${await dataTypes()}\n${bindings.replace(coreClass, () => brain)}`;

  const untyped = /^.*\bany\b.*$/m.exec(types.replace(/\/\*[\s\S]*?\*\/|"[^"\n]*"/g, ''));
  if (untyped) throw new Failure(`Give this a type in Rust, with an \`unchecked_*_type\` attribute:\n${untyped[0]}`);

  await writeFile(inRoot('build/core.d.ts'), types + coreClass + GLUE);
  await writeFile(inRoot('dist/snappy-brain.d.mts'), types + ENTRY_POINTS);
  await writeFile(inRoot('dist/snappy-brain.d.ts'), GLOBAL);
}
