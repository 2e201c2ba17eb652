import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { inCache } from './paths.ts';
import { Failure, run, which } from './process.ts';

/** A program that conda-forge can supply. */
export interface CondaProgram {
  command: string;
  /** Its folder in the cache. */
  folder: string;
  packages: string[];
  /** How to get it without micromamba. */
  advice: string;
}

const cachedPath = (program: CondaProgram) => inCache(program.folder, 'bin', program.command);

export const isCached = (program: CondaProgram) => existsSync(cachedPath(program));

/** The path of the cache's copy of `program`, installed first if need be. */
export async function fromConda(program: CondaProgram): Promise<string> {
  if (isCached(program)) return cachedPath(program);
  if (!which('micromamba')) {
    throw new Failure(
      `${program.advice}\nOr install micromamba (https://mamba.readthedocs.io), and this script does it.`,
    );
  }
  const prefix = inCache(program.folder);
  console.log(`Installing ${program.folder} from conda-forge into ${prefix}`);
  // micromamba refuses a folder that an interrupted install left behind.
  await rm(prefix, { recursive: true, force: true });
  await run('micromamba', [
    'create',
    '-y',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    ...program.packages,
  ]);
  return cachedPath(program);
}

/** The user's own copy of `program`, or else the cache's. */
export const obtain = async (program: CondaProgram) => which(program.command) ?? fromConda(program);
