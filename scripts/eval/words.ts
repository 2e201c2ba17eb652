// The evaluations' own reading of text. It shares nothing with the brain's, so that they cannot be wrong together.

/** Lower-case words. Each Chinese character counts as one. */
export const words = (text: string): string[] =>
  text.toLowerCase().match(/\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu) ?? [];

export function jaccard(a: string, b: string): number {
  const [ours, theirs] = [new Set(words(a)), new Set(words(b))];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return shared / (ours.size + theirs.size - shared || 1);
}

/** The most words in a row that both texts have. */
export function longestSharedRun(a: string, b: string): number {
  const [ours, theirs] = [words(a), ` ${words(b).join(' ')} `];
  let longest = 0;
  for (let start = 0; start + longest < ours.length; ) {
    if (theirs.includes(` ${ours.slice(start, start + longest + 1).join(' ')} `)) longest++;
    else start++;
  }
  return longest;
}
