import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ask, type Lab } from '../measure/lab.ts';
import { outOf, table, target } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';
import data from './data/facts.json' with { type: 'json' };
import people from './data/people-facts.json' with { type: 'json' };

interface Label {
  value: string;
  optional?: boolean;
}

interface Labelled {
  text: string;
  facts: Label[];
}

/** Learning waits for a pause, and the brain keeps only the last 100 messages for it. */
const BATCH = 50;

/** A label may list several words, with `|` between them. */
const matches = (learned: { value: string }, label: Label) =>
  label.value.split('|').some((word) => learned.value.toLowerCase().includes(word.toLowerCase()));

function peoplesLines(folder: string): Labelled[] {
  const label = (value: string) => ({ value: value.replace('?', ''), optional: value.startsWith('?') });
  return people.sets.flatMap(({ file, from, to, facts }) => {
    const labels = new Map(Object.entries(facts));
    const lines = readFileSync(join(folder, file), 'utf8').split('\n').slice(from, to);
    return lines.map((line, at) => ({
      text: JSON.parse(line).text,
      facts:
        labels
          .get(`${from + at}`)
          ?.split(',')
          .map(label) ?? [],
    }));
  });
}

async function measure(lab: Lab, messages: Labelled[], modelChecks: 'on' | 'off', precision: number): Promise<void> {
  // Learning follows any reply. A rule gives one at once, which leaves the model's time to the facts.
  const brain = await lab.brain({
    learnFacts: true,
    modelChecks,
    replyRules: [{ match: /./, reply: 'Good to know.' }],
  });
  const meter = await lab.model();
  meter.take();
  for (const [index, { text }] of messages.entries()) {
    await ask(brain, `contact ${index}`, text);
    if (index % BATCH === BATCH - 1) await meter.quiet();
  }
  await meter.quiet();

  const count = { learned: 0, wrong: 0, labelled: 0, missed: 0 };
  for (const [index, { text, facts: labels }] of messages.entries()) {
    const learned = await brain.evaluate((brain, contact) => brain.getFacts(contact), `contact ${index}`);
    const required = labels.filter(({ optional }) => !optional);
    const wrong = learned.filter((fact) => !labels.some((label) => matches(fact, label)));
    const missed = required.filter((label) => !learned.some((fact) => matches(fact, label)));
    for (const { key, value } of wrong) lab.detail(`  wrong ${key}=${value}: ${text}`);
    for (const { value } of missed) lab.detail(`  missed ${value}: ${text}`);
    count.learned += learned.length;
    count.wrong += wrong.length;
    count.labelled += required.length;
    count.missed += missed.length;
  }
  const [right, found] = [count.learned - count.wrong, count.labelled - count.missed];
  table(
    ['Model-labelled messages', messages.length],
    ['With nothing to learn', messages.filter(({ facts }) => facts.length === 0).length],
    ['Sent to the model', meter.take().length],
  );
  target(`precision at least ${precision}%`, outOf(right, count.learned), right / count.learned >= precision / 100);
  target('recall, aiming for 60%', outOf(found, count.labelled), found / count.labelled >= 0.6);
}

export const facts: Part = {
  about: "precision and recall of fact learning: with the rules, and on people's wording with a trusted model",
  usesModel: true,
  async run(lab) {
    await measure(lab, lab.sample(data.messages), 'off', 90);
    const folder = lab.dataSet('people');
    if (folder) await measure(lab, lab.sample(peoplesLines(folder)), 'on', 95);
  },
};
