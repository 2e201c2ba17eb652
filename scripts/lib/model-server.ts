// Real model servers with a small real model, for the demo, the tests and the measurements.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { link, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type CondaProgram, obtain } from './conda.ts';
import { download } from './download.ts';
import { freePort } from './http.ts';
import { inCache } from './paths.ts';
import { capture, Failure, launch } from './process.ts';

export type ServerKind = 'llama.cpp' | 'ollama';
export type ModelSize = '135M' | '360M';

export interface ModelServer {
  /** The origin, such as `http://127.0.0.1:41234`. */
  url: string;
  port: number;
  /** The settings that point a brain at this server. */
  config: { enabled: true; llmEndpoint: string; llmPort: number; modelName?: string };
  /** `SIGKILL` imitates a crash. */
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export interface ServerOptions {
  kind?: ServerKind;
  model?: ModelSize;
  port?: number;
  /** More arguments for llama-server. */
  args?: string[];
  /** More environment variables, such as `OLLAMA_ORIGINS`. */
  env?: NodeJS.ProcessEnv;
}

export const LLAMA_CPP: CondaProgram = {
  command: 'llama-server',
  folder: 'llama.cpp',
  packages: ['llama.cpp=*=cpu*'],
  advice: 'llama-server is needed. Install it from https://github.com/ggml-org/llama.cpp, or `brew install llama.cpp`.',
};

const OLLAMA: CondaProgram = {
  command: 'ollama',
  folder: 'ollama',
  packages: ['ollama=*=cpu*'],
  advice: 'Ollama is needed, to convert and run the model. Install it from https://ollama.com/download.',
};

const MODEL_FILES = [
  'config.json',
  'generation_config.json',
  'special_tokens_map.json',
  'tokenizer_config.json',
  'tokenizer.json',
  'model.safetensors',
];

const START_TIMEOUT_MS = 180_000;

const modelName = (size: ModelSize) => `smollm2-${size.toLowerCase()}`;

/** The settings that point a brain at the server at `url`. */
export function configFor(url: string, modelName?: string): ModelServer['config'] {
  const { port, protocol } = new URL(url);
  const llmPort = Number(port || (protocol === 'https:' ? 443 : 80));
  return { enabled: true, llmEndpoint: url, llmPort, ...(modelName && { modelName }) };
}

/** The first of `urls` where an OpenAI-style server is ready and has a model. */
export async function findServer(urls: string[]): Promise<string | undefined> {
  const listings = await Promise.all(urls.map((url) => getJson(`${url}/v1/models`)));
  return urls[listings.findIndex((listing) => Array.isArray(listing?.data) && listing.data.length > 0)];
}

async function getJson(url: string): Promise<{ data?: unknown } | undefined> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(2000), redirect: 'error' });
    return response.ok ? await response.json() : undefined;
  } catch {
    return undefined;
  }
}

async function serve(command: string, args: string[], env: NodeJS.ProcessEnv, readyUrl: string) {
  const child = launch(command, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr?.on('data', (text) => {
    log = (log + text).slice(-2000);
  });
  const exited = once(child, 'exit');
  const stop = async (signal?: NodeJS.Signals) => {
    child.kill(signal);
    await exited;
  };

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await getJson(readyUrl))) {
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
      await stop();
      throw new Failure(`${basename(command)} did not start. Its log ends:\n${log}`);
    }
    await sleep(200);
  }
  return stop;
}

/** Our Ollama has a store of its own, so the user's models are never touched. */
const ollamaEnv = (port: number) => ({
  OLLAMA_HOST: `127.0.0.1:${port}`,
  OLLAMA_MODELS: inCache('models', 'ollama'),
  OLLAMA_NO_CLOUD: '1',
});

async function serveOllama(port: number, env?: NodeJS.ProcessEnv) {
  return serve(await obtain(OLLAMA), ['serve'], { ...ollamaEnv(port), ...env }, `http://127.0.0.1:${port}/api/version`);
}

/** Downloads SmolLM2 and has Ollama convert it, once. Returns the path of the GGUF file. */
export async function setUpModel(size: ModelSize): Promise<string> {
  const name = modelName(size);
  const gguf = inCache('models', `${name}.gguf`);
  if (existsSync(gguf)) return gguf;

  const ollama = await obtain(OLLAMA);
  const repository = `HuggingFaceTB/SmolLM2-${size}-Instruct`;
  const weights = inCache('models', name);
  console.log(`Downloading ${repository} from Hugging Face`);
  for (const file of MODEL_FILES) {
    await download(
      `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${repository}/resolve/main/${file}`,
      join(weights, file),
    );
  }

  console.log('Converting it to GGUF');
  await writeFile(join(weights, 'Modelfile'), 'FROM .\n');
  const port = await freePort();
  const stop = await serveOllama(port);
  try {
    const options = { cwd: weights, env: ollamaEnv(port) };
    await capture(ollama, ['create', name, '-q', 'q8_0'], {
      ...options,
      stdio: ['ignore', 'pipe', process.stderr.isTTY ? 'inherit' : 'ignore'],
    });
    const modelfile = await capture(ollama, ['show', name, '--modelfile'], options);
    await link(/^FROM (.+)$/m.exec(modelfile)?.[1] ?? '', gguf);
  } finally {
    await stop();
  }
  await rm(weights, { recursive: true });
  return gguf;
}

async function serveLlamaCpp(size: ModelSize, gguf: string, port: number, { args = [], env = {} }: ServerOptions) {
  const model = ['--model', gguf, '--alias', modelName(size), '--ctx-size', '4096'];
  // Ollama's conversion does not name the pre-tokenizer. Without it apostrophes are garbled and the cache misses.
  const tokenizer = ['--override-kv', 'tokenizer.ggml.pre=str:smollm'];
  const address = ['--host', '127.0.0.1', '--port', String(port)];
  return serve(
    await obtain(LLAMA_CPP),
    [...model, ...tokenizer, ...address, ...args],
    env,
    `http://127.0.0.1:${port}/health`,
  );
}

/** Starts a real server on loopback, installing it and the model first if need be. */
export async function startModelServer(options: ServerOptions = {}): Promise<ModelServer> {
  const { kind = 'llama.cpp', model = '135M' } = options;
  const gguf = await setUpModel(model);
  const port = options.port ?? (await freePort());
  const stop = await (kind === 'ollama' ? serveOllama(port, options.env) : serveLlamaCpp(model, gguf, port, options));
  const url = `http://127.0.0.1:${port}`;
  return { url, port, config: configFor(url, modelName(model)), stop };
}

/** The running server that SNAPPY_LLAMA_URL or SNAPPY_OLLAMA_URL names, which `stop` leaves alone, or else a new one. */
export async function modelServer(options: ServerOptions = {}): Promise<ModelServer> {
  const url = process.env[options.kind === 'ollama' ? 'SNAPPY_OLLAMA_URL' : 'SNAPPY_LLAMA_URL'];
  if (!url) return startModelServer(options);
  const config = configFor(url, process.env.SNAPPY_MODEL);
  return { url, port: config.llmPort, config, stop: async () => {} };
}
