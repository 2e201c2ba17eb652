import { ask } from '../measure/lab.ts';
import { exchange, mean, percent, table, target } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';

/** A model-written chat: what Sam wrote, and what the owner answered. This part is imported. */
const PAST = [
  ['Guess who got the flat!', 'no wayyy congrats 🎉'],
  ['The train is late again', 'ugh classic'],
  ['I burnt the rice', 'haha how do you even do that 😂'],
  ['My sister is visiting this month', 'aw nice say hi from me'],
  ['Finished that book you lent me', 'told you it was good'],
  ['I think I am getting a cold', 'oh no rest up'],
  ['The neighbours are drilling again', 'thats so grim 😩'],
  ['I signed up for a half marathon', 'ok wow look at you'],
  ['Just saw a fox in the garden', 'omg cute'],
  ['Work has been nonstop', 'hang in there mate'],
];

/** This part is kept back, and the replies are compared with the owner's. */
const KEPT_BACK = [
  ['I passed my driving test!', 'yesss knew you would 🎉'],
  ['I dropped my phone in the sink', 'oh nooo does it still work'],
  ['We adopted a kitten', 'stop it send pics'],
  ['The interview went really well', 'amazing fingers crossed'],
  ['I slept for eleven hours', 'haha jealous 😂'],
  ['My bread came out like a brick', 'lol better luck next time'],
  ['It has rained all week here', 'ugh grim'],
  ['I started learning the piano', 'ooh nice hows it going'],
];

const EXPORT = PAST.flatMap(([theirs, ours], index) => [
  `${13 + index}/03/2024, 18:00 - Sam: ${theirs}`,
  `${13 + index}/03/2024, 18:02 - Jo: ${ours}`,
]).join('\n');

const HABITS: Record<string, RegExp> = {
  'starts with a capital': /^\p{Lu}/u,
  'ends with a full stop': /\.$/,
  'has an exclamation mark': /!/,
  'has an emoji': /\p{Extended_Pictographic}/u,
};

function style(lines: string[]) {
  return {
    count: lines.length,
    words: mean(lines.map((line) => line.split(/\s+/).length)),
    habits: Object.values(HABITS).map((habit) => mean(lines.map((line) => Number(habit.test(line))))),
  };
}

export const voice: Part = {
  about: "how near replies come to the owner's own, with and without their imported chat",
  usesModel: true,
  async run(lab) {
    const turns = lab.sample(KEPT_BACK);
    const repliesWith = async (file: string | undefined) => {
      const brain = await lab.brain({ maxTokens: 60, modelChecks: 'off', prewarm: false });
      const replies = [];
      for (const [index, [message = '']] of turns.entries()) {
        // Each message starts from the same past, so that no reply shapes the next.
        const contact = `Sam ${index}`;
        if (file)
          await brain.evaluate((brain, { file, contact }) => brain.importData(file, { me: 'Jo', contact }), {
            file,
            contact,
          });
        const decision = await ask(brain, contact, message);
        lab.detail(exchange(message, decision));
        replies.push(decision.reply ?? []);
      }
      return style(replies.flat());
    };
    const owner = style(turns.map(([, ours = '']) => ours));
    const [off, on] = [await repliesWith(undefined), await repliesWith(EXPORT)];

    const styles = [owner, on, off];
    table(
      ['', 'the owner', 'voice on', 'voice off'],
      ['replies', ...styles.map((it) => it.count)],
      ['words', ...styles.map((it) => it.words.toFixed(1))],
      ...Object.keys(HABITS).map((name, index) => [name, ...styles.map((it) => percent(it.habits[index] ?? 0))]),
    );
    const gap = ({ habits }: typeof owner) =>
      mean(habits.map((share, index) => Math.abs(share - (owner.habits[index] ?? 0))));
    const [lengthOn = 0, lengthOff = 0] = [on, off].map(({ words }) => Math.abs(words - owner.words));
    target(
      'the length is nearer',
      `${lengthOn.toFixed(1)} words off, against ${lengthOff.toFixed(1)}`,
      lengthOn < lengthOff,
    );
    target('the habits are nearer', `${percent(gap(on))} off, against ${percent(gap(off))}`, gap(on) < gap(off));
  },
};
