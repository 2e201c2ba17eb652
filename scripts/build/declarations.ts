import { writeFile } from 'node:fs/promises';
import { inRoot } from '../lib/paths.ts';
import { capture, Failure } from '../lib/process.ts';

/** A member of the generated class that is not part of `Brain`, with its comment. */
const INTERNAL_MEMBER = /^(?: {4}\/\*\*\n(?: {5}\*.*\n)+)? {4}(?:private |static |\[Symbol|__|(?:free|ready)\().*\n/gm;

const GLUE = `
export const compressedWasm: string;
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
/**
 * \`create\`, then answer the host's mailbox and add the overlay's button. Where the page blocks the server, requests
 * go through the relay. A second call returns the same brain.
 */
export function install(options?: Options): Promise<Brain>;
/** A \`fetch\` option that goes through the extension, the Electron preload or the userscript. */
export function relayFetch(): (url: string, init?: RequestInit) => Promise<Response>;
`;

const COMPAT = `
/** Takes the host's whole config. Unless its \`ai\` part is enabled, only the reply rules answer. */
export function setConfig(config: object): void;
export function setLogCallback(log: (line: string) => void): void;
/** Null means silence. Never rejects. */
export function decideReply(message: IncomingMessage): Promise<string | null>;
export class AIBrain {
  /** \`config\` is the \`ai\` part of the host's. In Node, memory ends with the process unless \`storage\` is given. */
  constructor(config: object, options?: Options);
  /** The brain behind it, with the inbox and the rest of the API. */
  readonly brain: Promise<Brain>;
  /** Null means silence. Never rejects. */
  decideReply(message: IncomingMessage): Promise<string | null>;
  setEnabled(enabled: boolean): void;
  isEnabled(): boolean;
  updateConfig(config: object): void;
  testConnection(): Promise<ConnectionResult>;
  isConnected(): boolean;
  resetConversation(conversationId: string): void;
}
`;

const GLOBAL = `import type * as api from './snappy-brain.mjs';

declare global {
  /** Defined by \`snappy-brain.js\`. */
  var SnappyBrain: typeof api;
}
`;

export function dataTypes(): Promise<string> {
  return capture('cargo', ['run', '--quiet', '--example', 'declarations', '--features', 'declarations']);
}

/** Joins the data types that ts-rs derives to the methods that wasm-bindgen describes. */
export async function writeDeclarations(data: string, bindgenOutput: string): Promise<void> {
  const bindings = bindgenOutput.replace(/^\/\* [te]slint.*\n/gm, '');
  const coreClass = /^export class Core \{\n[\s\S]*?^\}\n/m.exec(bindings)?.[0] ?? '';
  const brain = coreClass.replace('class Core', 'interface Brain').replace(INTERNAL_MEMBER, '');
  const types = `${data}\n${bindings.replace(coreClass, () => brain)}`;

  const untyped = /^.*\bany\b.*$/m.exec(types.replace(/\/\*[\s\S]*?\*\/|"[^"\n]*"/g, ''));
  if (untyped) throw new Failure(`Give this a type in Rust, with an \`unchecked_*_type\` attribute:\n${untyped[0]}`);

  await writeFile(inRoot('build/core.d.ts'), types + coreClass + GLUE);
  await writeFile(inRoot('dist/snappy-brain.d.mts'), types + ENTRY_POINTS);
  await writeFile(inRoot('dist/snappy-brain.d.ts'), GLOBAL);
  for (const name of ['compat.d.cts', 'compat.d.mts']) await writeFile(inRoot('dist', name), types + COMPAT);
}
