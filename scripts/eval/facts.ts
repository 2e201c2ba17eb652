import { ask } from '../measure/lab.ts';
import { outOf, table, target } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';
import data from './data/facts.json' with { type: 'json' };

interface Label {
  value: string;
  optional?: boolean;
}

const matches = (learned: { value: string }, label: Label) =>
  learned.value.toLowerCase().includes(label.value.toLowerCase());

export const facts: Part = {
  about: 'precision and recall of fact learning',
  usesModel: true,
  async run(lab) {
    const messages: { text: string; facts: Label[] }[] = lab.sample(data.messages);
    // Learning follows any reply. A rule gives one at once, which leaves the model's time to the facts.
    const brain = await lab.brain({ learnFacts: true, replyRules: [{ match: /./, reply: 'Good to know.' }] });
    const meter = await lab.model();
    meter.take();
    for (const [index, { text }] of messages.entries()) await ask(brain, `contact ${index}`, text);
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
    target('precision at least 90%', outOf(right, count.learned), right / count.learned >= 0.9);
    target('recall, aiming for 60%', outOf(found, count.labelled), found / count.labelled >= 0.6);
  },
};
