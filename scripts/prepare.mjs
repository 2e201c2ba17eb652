// npm runs `prepare` to pack this package, and to install it from git: both need a build.
// It also runs it after a plain install in the checkout, which does not.
const installsInCheckout =
  process.env.npm_command !== 'pack' && process.env.npm_command !== 'publish' && process.env.INIT_CWD === process.cwd();

if (!installsInCheckout) {
  process.argv.splice(2, Infinity, 'build');
  await import('./run.mjs');
}
