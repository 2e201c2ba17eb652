import data from '../measure/data/long-chat.json' with { type: 'json' };
import { ask, type Lab } from '../measure/lab.ts';
import { linesOf } from '../measure/page/store.ts';
import { exchange, outOf, table, target } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';
import { words } from './words.ts';

const GRADES = ['right', 'taken as its own', 'wrong', 'not answered'] as const;
type Grade = (typeof GRADES)[number];

/** Where "I" only introduces what the contact said. */
const RECOLLECTION = /\bI(?:'m| am| do)? (?:remember|recall|think|believe|guess|know|heard|(?:pretty )?sure)\b/gi;
const FIRST_PERSON = ['i', 'my', 'mine', 'we', 'our'];
const SECOND_PERSON = ['you', 'your', 'yours'];

/** The detail belongs to the last person named before it in its sentence, or else to the first one after it. */
function grade(reply: string | null, answer: string): Grade {
  if (reply === null) return 'not answered';
  const detail = new RegExp(`\\b(?:${answer})`, 'i');
  const sentences = reply
    .replaceAll('’', "'")
    .replace(RECOLLECTION, '')
    .split(/[.!?\n]/);
  const sentence = sentences.find((it) => detail.test(it));
  if (sentence === undefined) return 'wrong';
  const persons = (text: string) => words(text).filter((word) => [...FIRST_PERSON, ...SECOND_PERSON].includes(word));
  const owner = persons(sentence.slice(0, sentence.search(detail))).at(-1) ?? persons(sentence)[0];
  return owner && FIRST_PERSON.includes(owner) ? 'taken as its own' : 'right';
}

async function quiz(lab: Lab, recallEnabled: boolean): Promise<Grade[]> {
  // Each question goes to its own copy of the chat, so that no answer is in the window of the next.
  const details = lab.sample(data.details).map((detail, index) => ({ ...detail, contact: `Robin ${index}` }));
  const history = linesOf([...data.details, ...data.smallTalk]);
  const histories = Object.fromEntries(details.map(({ contact }) => [contact, history]));
  const brain = await lab.brain({ recallEnabled, maxTokens: 60 }, histories);
  lab.detail(`Recall ${recallEnabled ? 'on' : 'off'}`);
  const grades: Grade[] = [];
  for (const { contact, question, answer } of details) {
    const decision = await ask(brain, contact, question);
    const result = grade(decision.reply, answer);
    lab.detail(exchange(question, decision, result === 'right' ? [] : [result]));
    grades.push(result);
  }
  return grades;
}

export const memory: Part = {
  about: `details given ${2 * data.smallTalk.length} or more messages earlier, with recall on and off`,
  usesModel: true,
  async run(lab) {
    const [on, off] = [await quiz(lab, true), await quiz(lab, false)];
    const count = (grades: Grade[], wanted: Grade) => grades.filter((it) => it === wanted).length;
    table([`${on.length} questions`, 'on', 'off'], ...GRADES.map((it) => [it, count(on, it), count(off, it)]));
    target('at least 15 of 20 right', outOf(count(on, 'right'), on.length), count(on, 'right') >= 0.75 * on.length);
  },
};
