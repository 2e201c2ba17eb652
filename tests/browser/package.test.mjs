import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { inRoot, scriptedServer, servePages, sharedBrowser } from '../support/index.mjs';

const REPLY = 'It was lovely, thanks for asking.';

/** A user's program. It has to pass a strict type check, and the line marked as an error has to be one. */
const program = (imports, config) => `${imports}
async function main(): Promise<string | null> {
  const brain = await SnappyBrain.create({ config: ${JSON.stringify(config)} });
  // @ts-expect-error
  void (() => brain.updateConfig({ profile: 'unknown' }));
  const decision = await brain.decide({ sender: 'Sam', messageText: 'How was the trip?' });
  return decision.reply;
}
Object.assign(window, { reply: main() });
`;

const IMPORTS = {
  module: "import * as SnappyBrain from 'snappy-brain';",
  script: '/// <reference types="snappy-brain/script" />',
};

async function run(cwd, command, ...args) {
  // The compiled dependencies are shared with the checkout, or each run would compile them again.
  const env = { CARGO_TARGET_DIR: inRoot('target'), ...process.env };
  try {
    return (await promisify(execFile)(command, args, { cwd, env })).stdout.trim();
  } catch (error) {
    assert.fail(`${error.message}\n${error.stdout}`);
  }
}

function tsc(project, ...args) {
  const strictly = ['--strict', '--module', 'nodenext', '--target', 'es2022'];
  return run(project, process.execPath, inRoot('node_modules/typescript/bin/tsc'), ...strictly, ...args);
}

async function scratchFolder(t) {
  const folder = await mkdtemp(join(tmpdir(), 'snappy-brain-'));
  t.after(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** The host's module build after the swap, as CommonJS and as an ES module, in Node. */
async function useCompat(project, config) {
  const source = `import { AIBrain } from 'snappy-brain/compat';
const message = { sender: 'Sam', messageText: 'How was the trip?', messageId: 'm1', timestamp: Date.now() };
new AIBrain(${JSON.stringify(config)}, { log() {} }).decideReply(message).then((reply) => console.log(reply?.trim()));
`;
  for (const [entry, compiled] of [
    ['host.cts', 'host.cjs'],
    ['host.mts', 'host.mjs'],
  ]) {
    await writeFile(join(project, entry), source);
    await tsc(project, entry);
    assert.equal(await run(project, process.execPath, compiled), REPLY, `from ${entry}`);
  }
}

async function installAndUse(t, source) {
  const project = await scratchFolder(t);
  await writeFile(join(project, 'package.json'), '{ "type": "module" }');
  await run(project, 'npm', 'install', source);
  const installed = (path) => join(project, 'node_modules/snappy-brain/dist', path);
  assert.ok(existsSync(installed('relay/extension/manifest.json')));
  assert.ok(existsSync(installed('snappy-brain.lean.js')));
  const server = await scriptedServer(t, REPLY);
  await useCompat(project, server.config);

  for (const [form, imports] of Object.entries(IMPORTS)) {
    const entry = join(project, `${form}.ts`);
    await writeFile(entry, program(imports, server.config));
    await tsc(project, '--noEmit', entry);

    const { outputFiles } = await build({ entryPoints: [entry], bundle: true, write: false });
    const scripts = form === 'script' ? ['/brain.js', '/app.js'] : ['/app.js'];
    const files = {
      '/': `<!doctype html>${scripts.map((src) => `<script src="${src}"></script>`).join('')}`,
      '/brain.js': await readFile(installed('snappy-brain.js')),
      '/app.js': outputFiles[0].text,
    };
    const site = await servePages({ files });
    t.after(site.stop);
    const page = await (await sharedBrowser()).newPage();
    await page.goto(site.url);
    assert.equal(await page.evaluate(() => window.reply), REPLY, `as a ${form}`);
  }
}

test('the packed archive installs, and replies as a script, a module and in Node, with types', async (t) => {
  const folder = await scratchFolder(t);
  // dist/ is already built. The git test covers the build that packing would run.
  const output = await run(inRoot(), 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder);
  await installAndUse(t, join(folder, output.split('\n').at(-1)));
});

test('a git URL installs, and replies as a script, a module and in Node, with types', async (t) => {
  // A repository of the files as they are now, committed or not.
  const repository = await scratchFolder(t);
  const listed = await run(inRoot(), 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of listed.split('\0')) {
    if (file && existsSync(inRoot(file))) await cp(inRoot(file), join(repository, file));
  }
  const git = (...args) => run(repository, 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args);
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '--message', 'Snapshot');
  await installAndUse(t, `git+${pathToFileURL(repository)}`);
});
