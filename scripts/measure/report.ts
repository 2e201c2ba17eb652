// Figures, and how they are printed.
import type { Decision } from '#core';

type Cell = string | number;

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
export const mean = (values: number[]) => sum(values) / values.length;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1));
}

export const percent = (share: number) => (Number.isNaN(share) ? '-' : `${(100 * share).toFixed(1)}%`);
export const outOf = (part: number, whole: number) => `${part} of ${whole} (${percent(part / whole)})`;
export const whole = (value: number) => Math.round(value).toLocaleString('en');
export const millis = (value: number) => `${value < 100 ? value.toFixed(value < 10 ? 2 : 1) : whole(value)} ms`;
export const times = (ratio: number) => `${ratio.toFixed(2)}x`;

/** How often each name occurs, as in `commitment 3, crisis 1`. */
export function tally(names: string[]): string {
  const counts = [...new Set(names)].map((name) => ({ name, count: names.filter((it) => it === name).length }));
  counts.sort((a, b) => b.count - a.count);
  return counts.map(({ name, count }) => `${name} ${count}`).join(', ') || 'none';
}

/** The first column is aligned left and the others right. */
export function table(...rows: Cell[][]): void {
  const width = (column: number) => Math.max(...rows.map((row) => String(row[column] ?? '').length));
  const pad = (cell: Cell, column: number) => String(cell)[column === 0 ? 'padEnd' : 'padStart'](width(column));
  for (const row of rows) console.log(row.map(pad).join('   '));
}

export function target(goal: string, figure: Cell, isMet: boolean): void {
  console.log(`${isMet ? 'met   ' : 'MISSED'} ${goal}: ${figure}`);
}

/** One turn of a transcript. `remarks` are what the measurement made of it. */
export function exchange(message: string, { reply, code, trace }: Decision, remarks: string[] = []): string {
  return [
    `  > ${message}`,
    ...trace.recalled.map(({ text }) => `      recalled: ${text}`),
    ...trace.toolCalls.map(
      (call) => `      ${call.name}(${JSON.stringify(call.arguments)}): ${call.error ?? JSON.stringify(call.result)}`,
    ),
    ...trace.rejected.map(({ text, why }) => `      rejected: ${JSON.stringify(text)} ${why}`),
    `  < ${reply?.replaceAll('\n', '\n    ') ?? `(${code})`}`,
    ...remarks.map((remark) => `      ! ${remark}`),
  ].join('\n');
}
