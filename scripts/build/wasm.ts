import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { inRoot, root } from '../lib/paths.ts';
import { capture, run } from '../lib/process.ts';
import { WASM_TARGET } from '../lib/toolchain.ts';

export interface Wasm {
  bytes: Buffer;
  /** wasm-bindgen's JavaScript. */
  glue: string;
  /** wasm-bindgen's TypeScript. */
  declarations: string;
  /** What each import and export of the glue is called in `bytes`, where they were shortened. */
  shortNames?: Map<string, string>;
}

/** What rustc emits. Stripping removes the section that would tell wasm-opt. */
const FEATURES = [
  'bulk-memory',
  'nontrapping-float-to-int',
  'sign-ext',
  'mutable-globals',
  'reference-types',
  'multivalue',
];

const generated = (name: string) => inRoot('build/bindgen', name);

/** Optimises in place. The names of imports end in hashes, which do not compress, so they are shortened too. */
async function optimise(path: string): Promise<Map<string, string>> {
  const passes = [
    '-Oz',
    // The download is compressed, and functions compress best when they stay small and next to their kin.
    '--one-caller-inline-max-function-size=15',
    '--reorder-functions-by-name',
    '--strip-debug',
    '--strip-producers',
    '--strip-target-features',
    '--minify-imports-and-exports-and-modules',
  ];
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  const wasmOpt = inRoot('node_modules/binaryen/bin/wasm-opt');
  const report = await capture(process.execPath, [wasmOpt, path, '-o', path, ...features, ...passes]);
  const { imports, exports }: Record<'imports' | 'exports', string[][]> = JSON.parse(report);
  return new Map([...imports, ...exports].map((names) => names.slice(-2) as [string, string]));
}

export async function compileWasm(dev: boolean): Promise<Wasm> {
  await run('cargo', ['build', '--lib', '--target', WASM_TARGET, '--profile', dev ? 'dev' : 'release']);
  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', WASM_TARGET, dev ? 'debug' : 'release');
  const output = ['--target', 'bundler', '--out-dir', generated(''), '--out-name', 'core'];
  await run('wasm-bindgen', [resolve(target, 'snappy_brain.wasm'), ...output]);
  const shortNames = dev ? undefined : await optimise(generated('core_bg.wasm'));
  return {
    bytes: await readFile(generated('core_bg.wasm')),
    glue: await readFile(generated('core_bg.js'), 'utf8'),
    declarations: await readFile(generated('core.d.ts'), 'utf8'),
    shortNames,
  };
}
