import type { Wasm } from './wasm.ts';

/**
 * The source of `#core`: the compressed wasm, and wasm-bindgen's glue.
 * The glue keeps its one instance in module variables, so it is wrapped in a function to give each brain its own.
 */
export function coreModule({ compressed, glue, declarations, shortNames }: Wasm): string {
  const nameInWasm = (name: string) => shortNames?.get(name) ?? name;

  const imports = [...glue.matchAll(/^export (?:function|const) (__wb\w+)/gm)]
    .map(([, name = '']) => name)
    .filter((name) => shortNames?.has(name) ?? true)
    .map((name) => `${nameInWasm(name)}: ${name}`);
  const body = glue.replace(/^export /gm, '').replace(/\bwasm\.(\w+)/g, (_, name) => `wasm.${nameInWasm(name)}`);
  const asyncMethods = [...declarations.matchAll(/^ {4}(\w+)\(.*\): Promise<.*;$/gm)].map(([, name]) => name);

  return `export const compressedWasm = '${compressed.toString('base64')}';
export const asyncMethods = ${JSON.stringify(asyncMethods)};
export function createGlue() {
${body}
function start(exports) {
  __wbg_set_wasm(exports);
  wasm.${nameInWasm('__wbindgen_start')}();
}
return { Core, start, importModule: '${shortNames ? 'a' : './core_bg.js'}', imports: { ${imports.join(', ')} } };
}
`;
}
