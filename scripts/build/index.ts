import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { inRoot } from '../lib/paths.ts';
import { setUpToolchain } from '../lib/toolchain.ts';
import { bundleBrain, bundleRelays } from './bundle.ts';
import { writeDeclarations } from './declarations.ts';
import { coreModule } from './glue.ts';
import { compileWasm } from './wasm.ts';

export const gzippedSize = async () => gzipSync(await readFile(inRoot('dist/snappy-brain.js'))).length;

/** Writes `dist/`. A `dev` build skips every optimisation, so it is quick to make, large and slow. */
export async function build({ dev = false } = {}): Promise<void> {
  await setUpToolchain();
  await mkdir(inRoot('dist'), { recursive: true });
  const wasm = await compileWasm(dev);
  await writeFile(inRoot('build/core.js'), await coreModule(wasm, dev));
  await writeDeclarations(wasm.declarations);
  await bundleBrain(dev);
  await bundleRelays();
  console.log(`dist/snappy-brain.js: ${(await gzippedSize()).toLocaleString('en')} bytes gzipped`);
}
