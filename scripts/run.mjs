// Starts every npm script. It is plain JavaScript because it has to run before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

function packagesAreCurrent() {
  const { packages } = readJson('package-lock.json');
  return Object.keys(packages[''].devDependencies).every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    return existsSync(manifest) && readJson(manifest).version === packages[`node_modules/${name}`].version;
  });
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 6)) {
  fail(`Node.js 20.6 or later is needed, and this is ${process.version}. Install it from https://nodejs.org.`);
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
if (!packagesAreCurrent()) {
  console.log('Installing the npm packages');
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts', { shell: true, stdio: 'inherit' });
  if (status !== 0) fail('`npm ci` failed. Its output above names the cause.');
}

await import('tsx');
const [task] = process.argv.splice(2, 1);
try {
  await import(`./${task}.ts`);
} catch (error) {
  const explainsItself = error.name === 'Failure' || String(error.code).startsWith('ERR_PARSE_ARGS');
  fail(explainsItself ? error.message : inspect(error));
}
