import { type BuildOptions, build } from 'esbuild';
import { root } from '../lib/paths.ts';

const BROWSER: BuildOptions = { absWorkingDir: root, bundle: true, format: 'iife', target: 'es2022' };

/** One file of the checkout, with its imports, as the text of a classic script. */
export async function bundleToText(entry: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({ ...BROWSER, ...options, entryPoints: [entry], write: false });
  return outputFiles.map((file) => file.text).join('');
}

export async function bundleAll(dev: boolean): Promise<void> {
  const write = (entry: string, outfile: string, options: BuildOptions) =>
    build({ ...BROWSER, ...options, entryPoints: [entry], outfile });

  await Promise.all([
    write('js/script.ts', 'dist/snappy-brain.js', { minify: !dev }),
    write('js/index.ts', 'dist/snappy-brain.mjs', { minify: !dev, format: 'esm' }),
  ]);
}
