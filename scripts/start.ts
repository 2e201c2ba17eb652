import { parseArgs } from 'node:util';
import { endpointBase } from '../js/relay/policy.ts';
import { build } from './build/index.ts';
import { serveDemo } from './lib/demo.ts';
import { configFor, findServer, startModelServer } from './lib/model-server.ts';
import { Failure, which } from './lib/process.ts';

const USAGE = `npm start -- [options]

  --server URL     use this model server
  --model NAME     ask it for this model
  --allow-remote   let that server be on another machine
  --start KIND     start llama.cpp or ollama with a small model, even if a server is running
  --size SIZE      of that small model: 360M (default) or 135M
  --port PORT      serve the demo here (default: 4173, or any free port if that is taken)
  --dev            build quickly, with no optimisation
  --skip-build     serve dist/ as it is`;

const DEMO_PORT = 4173;

/** llama.cpp's present and announced ports, Ollama's and LM Studio's. */
const USUAL_SERVERS = [8080, 9931, 11434, 1234].map((port) => `http://127.0.0.1:${port}`);

function readOptions() {
  const text = { type: 'string' } as const;
  const flag = { type: 'boolean' } as const;
  try {
    const { values } = parseArgs({
      options: {
        server: text,
        model: text,
        start: text,
        size: text,
        port: text,
        'allow-remote': flag,
        dev: flag,
        'skip-build': flag,
        help: flag,
      },
    });
    const kind = (['llama.cpp', 'ollama'] as const).find((name) => name === values.start);
    if (values.start !== undefined && !kind) throw new Error('--start takes llama.cpp or ollama.');
    if (kind && (values.server || values.model)) throw new Error('--start brings its own server and model.');
    const size = (['135M', '360M'] as const).find((name) => name === (values.size ?? '360M'));
    if (!size) throw new Error('--size takes 135M or 360M.');
    const port = values.port === undefined ? undefined : Number(values.port);
    if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65535)) {
      throw new Error('--port takes a number from 0 to 65535.');
    }
    return { ...values, kind, size, port, server: values.server && endpointBase(values.server) };
  } catch (error) {
    throw new Failure(`${(error as Error).message}\n\n${USAGE}`);
  }
}

const options = readOptions();

async function connect(): Promise<object> {
  const running = options.server ?? (options.kind ? undefined : await findServer(USUAL_SERVERS));
  if (running) {
    console.log(`Using the model server at ${running}`);
    return { ...configFor(running, options.model), allowRemoteEndpoint: options['allow-remote'] ?? false };
  }
  // The user's own llama.cpp is the fastest. conda-forge's has no AVX2, and reads at a quarter of Ollama's speed.
  const kind = options.kind ?? (which('llama-server') ? 'llama.cpp' : 'ollama');
  console.log(
    `Starting ${kind} with SmolLM2-${options.size}. It is enough for a demo; use a stronger model for real chats.`,
  );
  return (await startModelServer({ kind, model: options.size })).config;
}

async function serve(ai: object) {
  try {
    return await serveDemo(ai, options.port ?? DEMO_PORT);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    if (options.port === undefined) return serveDemo(ai);
    throw new Failure(`Port ${options.port} is in use. Choose another with --port.`);
  }
}

if (options.help) {
  console.log(USAGE);
} else {
  const [ai] = await Promise.all([connect(), options['skip-build'] || build({ dev: options.dev, demo: true })]);
  const demo = await serve(ai);
  console.log(`\nThe demo is at ${demo.url}\nCtrl-C stops it, and all that it started.`);
}
