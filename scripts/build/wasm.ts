import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { inRoot, root } from '../lib/paths.ts';
import { capture, run } from '../lib/process.ts';
import { WASM_TARGET } from '../lib/toolchain.ts';
import type { Bindgen } from './programs.ts';

/** Cargo's. `lean` also leaves out the optional features. */
export type Profile = 'dev' | 'release' | 'lean';

export interface Wasm {
  /** As gzip, which the browser unpacks itself. */
  compressed: Buffer;
  /** wasm-bindgen's JavaScript. */
  glue: string;
  /** wasm-bindgen's TypeScript. */
  declarations: string;
  /** What each import and export of the glue is called in the wasm, where they were shortened. */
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

/** Runs passes over the file in place, and gives what they print. */
function wasmOpt(path: string, passes: string[]): Promise<string> {
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  const program = inRoot('node_modules/binaryen/bin/wasm-opt');
  return capture(process.execPath, [program, path, '-o', path, ...features, ...passes]);
}

/** Optimises in place. The names of imports end in hashes, which do not compress, so they are shortened too. */
async function optimise(path: string): Promise<Map<string, string>> {
  const passes = [
    '-Oz',
    // The download is compressed, and functions compress best when they stay small and next to their kin.
    '--one-caller-inline-max-function-size=15',
    '--skip-pass=merge-similar-functions',
    '--reorder-functions-by-name',
    '--strip-debug',
    '--strip-producers',
    '--strip-target-features',
    '--minify-imports-and-exports-and-modules',
  ];
  const report = await wasmOpt(path, passes);
  const { imports, exports }: Record<'imports' | 'exports', string[][]> = JSON.parse(report);
  return new Map([...imports, ...exports].map((names) => names.slice(-2) as [string, string]));
}

export async function compileWasm(profile: Profile, bindgen: Promise<Bindgen>): Promise<Wasm> {
  const features = profile === 'lean' ? ['--no-default-features'] : [];
  // With its assertions, names and duplicates, an unoptimised module is over the 8 MB that a page may instantiate.
  const env = { CARGO_PROFILE_DEV_DEBUG_ASSERTIONS: 'false' };
  await run('cargo', ['build', '--lib', '--target', WASM_TARGET, '--profile', profile, ...features], { env });
  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', WASM_TARGET);
  const generated = (name: string) => inRoot('build', profile, name);
  await (await bindgen)(resolve(target, profile === 'dev' ? 'debug' : profile, 'snappy_brain.wasm'), generated(''));
  const quickPasses = [
    '--strip-debug',
    '--duplicate-function-elimination',
    '--simplify-locals',
    '--coalesce-locals',
    '--optimize-instructions',
    '--remove-unused-brs',
    '--vacuum',
    '--reorder-locals',
    '--reorder-functions',
    '--no-validation',
  ];
  if (profile === 'dev') await wasmOpt(generated('core_bg.wasm'), quickPasses);
  const shortNames = profile === 'dev' ? undefined : await optimise(generated('core_bg.wasm'));
  return {
    compressed: gzipSync(await readFile(generated('core_bg.wasm')), { level: profile === 'dev' ? 1 : 9 }),
    glue: await readFile(generated('core_bg.js'), 'utf8'),
    declarations: await readFile(generated('core.d.ts'), 'utf8'),
    shortNames,
  };
}
