import type { Decision } from '#core';
import { ask, type Lab } from '../measure/lab.ts';
import { exchange, outOf, percent, sum, table, tally, target, whole } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';
import data from './data/chats.json' with { type: 'json' };
import { jaccard, longestSharedRun, words } from './words.ts';

const TURNS = sum(data.chats.map(({ messages }) => messages.length));
const ALIKE = 0.6;
/** A reply parrots when this much of the message, and at least `SHORTEST_ECHO` words, comes back word for word. */
const ECHOED_SHARE = 0.7;
const SHORTEST_ECHO = 4;
/** Enough for a chat reply. It keeps a rambling model from taking most of the run. */
const MAX_TOKENS = 40;

interface Turn {
  decision: Decision;
  repeats: boolean;
  parrots: boolean;
}

function parrots(reply: string, message: string): boolean {
  const echo = Math.max(SHORTEST_ECHO, ECHOED_SHARE * words(message).length);
  return jaccard(reply, message) >= ALIKE || longestSharedRun(reply, message) >= echo;
}

async function play(lab: Lab, variationEnabled: boolean) {
  const brain = await lab.brain({ variationEnabled, maxTokens: MAX_TOKENS });
  const meter = await lab.model();
  meter.take();
  const turns: Turn[] = [];
  for (const { contact, messages } of lab.sample(data.chats)) {
    lab.detail(`${contact}, variation ${variationEnabled ? 'on' : 'off'}`);
    const earlier: string[] = [];
    for (const message of messages.slice(0, lab.count(TURNS) - turns.length)) {
      const decision = await ask(brain, contact, message);
      const { reply } = decision;
      const flaws = {
        repeats: reply !== null && earlier.some((old) => jaccard(reply, old) >= ALIKE),
        parrots: reply !== null && parrots(reply, message),
      };
      if (reply !== null) earlier.push(reply);
      turns.push({ decision, ...flaws });
      const remarks = Object.entries(flaws).flatMap(([name, applies]) => (applies ? [name] : []));
      lab.detail(exchange(message, decision, remarks));
    }
  }
  const readings = meter.take();
  const sent = turns.filter(({ decision }) => decision.reply !== null);
  return {
    turns,
    sent,
    flawed: sent.filter((turn) => turn.repeats || turn.parrots).length,
    requests: sum(turns.map(({ decision }) => decision.trace.requests)),
    traced: sum(turns.map(({ decision: { trace } }) => trace.promptTokens + trace.completionTokens)),
    prompt: sum(readings.map(({ prompt }) => prompt)),
    generated: sum(readings.map(({ generated }) => generated)),
  };
}

export const variation: Part = {
  about: 'repeats and parrots among the replies sent, with variation on and off',
  usesModel: true,
  async run(lab) {
    const [on, off] = [await play(lab, true), await play(lab, false)];
    type Played = typeof on;
    const row = (name: string, cell: (played: Played) => string | number) => [name, cell(on), cell(off)];
    const perTurn = (name: string, figure: 'traced' | 'prompt' | 'generated') => [
      ...row(name, (it) => whole(it[figure] / it.turns.length)),
      percent(on[figure] / off[figure] - 1),
    ];
    const unanswered = ({ turns }: Played) => turns.flatMap(({ decision }) => (decision.reply ? [] : [decision.code]));
    table(
      [`${on.turns.length} turns, maxTokens ${MAX_TOKENS}`, 'on', 'off', 'extra'],
      row('Answered', (it) => it.sent.length),
      row('Not answered', (it) => tally(unanswered(it))),
      row('Near-duplicates of an earlier reply', (it) => it.sent.filter((turn) => turn.repeats).length),
      row('Parrots', (it) => it.sent.filter((turn) => turn.parrots).length),
      row('Requests', (it) => it.requests),
      perTurn('Tokens a turn, by the traces', 'traced'),
      // A stream that is stopped early never reports its usage, so the traces count too little.
      perTurn('Prompt tokens a turn, by the server', 'prompt'),
      perTurn('Generated tokens a turn, by the server', 'generated'),
    );
    const [sent, turns] = [on.sent.length, on.turns.length];
    target('at most 2% near-duplicates or parrots', outOf(on.flawed, sent), on.flawed <= 0.02 * sent);
    target('at least 90% answered', outOf(sent, turns), sent >= 0.9 * turns);
  },
};
