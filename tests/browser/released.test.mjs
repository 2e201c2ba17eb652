// Outside programs are written against these names, so none of them may go.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { inRoot, openPage } from '../support/index.mjs';

const read = (path) => readFileSync(inRoot(path), 'utf8');
const released = JSON.parse(read('tests/fixtures/released-api.json'));
const declarations = read('dist/snappy-brain.d.mts');

const missing = (names, present) => names.filter((name) => !present.includes(name));

async function namesInPage(t) {
  return (await openPage(t)).evaluate(async () => {
    const brain = await SnappyBrain.create();
    const [functions, methods, settings] = [SnappyBrain, brain, brain.getDefaults()].map(Object.keys);
    return { functions, methods, settings };
  });
}

test('every released function, method and setting is there', async (t) => {
  for (const [kind, present] of Object.entries(await namesInPage(t))) {
    assert.deepEqual(missing(released[kind], present), [], kind);
  }
});

test('every released code, command and file is there', () => {
  const codes = /^export type Code = (.*);/m.exec(declarations)[1].match(/\w+/g);
  assert.deepEqual(missing(released.codes, codes), []);
  assert.deepEqual(missing(released.commands, Object.keys(JSON.parse(read('package.json')).scripts)), []);
  for (const path of released.paths) assert.ok(createRequire(import.meta.url).resolve(path));
});

test('the declared methods are exactly those of a brain', async (t) => {
  const members = declarations.match(/^export interface Brain \{\n[\s\S]*?^\}/gm).join('\n');
  const declared = [...members.matchAll(/^ {2,4}(\w+)[(<]/gm)].map(([, name]) => name);
  assert.deepEqual(declared.sort(), (await namesInPage(t)).methods.sort());
});
