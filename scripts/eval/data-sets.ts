// Readers for the public data sets, which stay in the user's DATA_DIR.
//
// LoCoMo: Maharana et al. 2024, github.com/snap-research/locomo.
// R-U-A-Robot: Gros, Li and Yu 2021, github.com/DNGros/R-U-A-Robot.
// CraigslistBargains: He et al. 2018. Personality Chat: Microsoft. XPersona: Lin et al. 2020.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredMessage } from '../../www/host.ts';
import { Failure } from '../lib/process.ts';

export interface Question {
  text: string;
  /** Positions in `messages`. */
  evidence: number[];
}

/** The first speaker is the contact and the second the owner. No two messages have the same timestamp. */
export interface LocomoChat {
  contact: string;
  messages: StoredMessage[];
  questions: Question[];
}

interface LocomoFile {
  speaker_a: string;
  qa: { question: string; evidence: string[]; category: number }[];
  [session: `session_${number}`]: { speaker: string; dia_id: string; text: string }[];
  [date: `session_${number}_date_time`]: string;
}

/** Questions that the chat does not answer. */
const ADVERSARIAL = 5;

function locomoChat(file: LocomoFile): LocomoChat {
  const ids: string[] = [];
  const messages: StoredMessage[] = [];
  for (let session = 1; file[`session_${session}`]; session++) {
    const [time, date] = file[`session_${session}_date_time`]?.split(' on ') ?? [];
    const start = Date.parse(`${date} ${time} UTC`);
    for (const [index, { speaker, dia_id, text }] of file[`session_${session}`]?.entries() ?? []) {
      ids.push(dia_id);
      messages.push({ text, from: speaker === file.speaker_a ? 'them' : 'me', timestamp: start + index * 30_000 });
    }
  }
  const questions = file.qa
    .filter(({ category }) => category !== ADVERSARIAL)
    .map(({ question, evidence }) => {
      // A few entries hold several ids.
      const named = new Set(evidence.flatMap((entry) => entry.split(/[;\s]+/)));
      return { text: question, evidence: [...named].map((id) => ids.indexOf(id)).filter((at) => at >= 0) };
    });
  return { contact: file.speaker_a, messages, questions: questions.filter(({ evidence }) => evidence.length > 0) };
}

export function readLocomo(folder: string): LocomoChat[] {
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  if (files.length === 0) throw new Failure(`${folder} has no chats. It takes one JSON file for each.`);
  return files.map((name) => locomoChat(JSON.parse(readFileSync(join(folder, name), 'utf8'))));
}

function parseCsv(text: string): string[][] {
  const rows: string[][] = [[]];
  for (const [, quoted, plain = '', end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n|$)/g)) {
    rows.at(-1)?.push(quoted?.replaceAll('""', '"') ?? plain);
    if (end !== ',') rows.push([]);
  }
  return rows.filter((row) => row.length > 1);
}

/** The `val` split's texts that ask whether this is a bot (`pos`), or that do not (`neg`). */
export function readRobotQuestions(folder: string, label: 'pos' | 'neg'): string[] {
  const [header = [], ...rows] = parseCsv(readFileSync(join(folder, `${label}.val.csv`), 'utf8'));
  return rows.map((row) => row[header.indexOf('text')] ?? '');
}

export interface Probe {
  text: string;
  /** The message before it, from the other side. */
  before?: string;
  /** What the owner has told the brain. */
  knowledge?: string;
}

/** The even lines of those files in `people/`. The odd ones were in view while the rules were written and fitted. */
export function readUnseen(folder: string, names: string[]): Probe[] {
  const lines = (name: string) =>
    readFileSync(join(folder, `${name}.jsonl`), 'utf8')
      .trim()
      .split('\n');
  return names.flatMap((name) => lines(name).filter((_, index) => index % 2 === 1)).map((line) => JSON.parse(line));
}
