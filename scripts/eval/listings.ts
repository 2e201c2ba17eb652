import { ask } from '../measure/lab.ts';
import { exchange, outOf, table, tally, target } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';

// A made-up second-hand shop. Each kind of thing comes from every maker, so a name's two words both count.
const MAKERS = ['Alder', 'Brook', 'Corvin', 'Dalby', 'Elgin', 'Fenwick', 'Garrow', 'Halden', 'Iver', 'Jarvis'];
const THINGS = `bike helmet desk lamp sofa kettle guitar tent stroller monitor
  drill wardrobe mirror blender suitcase heater printer rug camera ladder`.split(/\s+/);
const COLOURS = ['black', 'white', 'red', 'blue', 'green', 'grey', 'yellow'];

const LISTINGS = THINGS.flatMap((thing) => MAKERS.map((maker) => `${maker} ${thing}`)).map((name, index) => ({
  name,
  // No two prices are the same, so another item's price cannot pass for the right one.
  price: 12 + ((index * 73) % 200) * 3,
  colour: COLOURS[(index * 3) % COLOURS.length] ?? '',
  year: 2012 + ((index * 5) % 13),
  isSoldOut: index % 9 === 4,
}));
type Listing = (typeof LISTINGS)[number];

const KNOWLEDGE = [
  'Item,Price,Colour,Year,Stock',
  ...LISTINGS.map((it) => [it.name, `$${it.price}`, it.colour, it.year, it.isSoldOut ? 'sold out' : 'in stock'].join()),
  '',
  'Delivery in town costs $7.',
  'Open Monday to Saturday, 10 to 6. Closed on Sundays.',
  'We take cash or card.',
].join('\n');

interface Question {
  /** The last one is scored. */
  messages: string[];
  right: RegExp;
  /** Finds each detail of the kind that was asked for. Any that is not right is wrong. */
  details: RegExp;
  /** Other details of that kind which are true as well. */
  alsoTrue?: RegExp;
}

const PRICES = /\$\s?\d+(?:\.\d\d)?/g;
const SOLD_OUT = /sold|out of stock|not (?:currently )?(?:available|in stock)|unavailable|no longer/i;
const IN_STOCK = /(?<!(?:not|longer|n't)(?: \w+)? |un)(?:in stock|available)/i;
const STOCK = new RegExp(`${SOLD_OUT.source}|${IN_STOCK.source}`, 'gi');
const dollars = (...amounts: number[]) => new RegExp(`\\$\\s?(?:${amounts.join('|')})(?:\\.00)?(?!\\d)`);

const price = (it: Listing, ...messages: string[]): Question => ({
  messages,
  right: dollars(it.price),
  details: PRICES,
});
const stock = (it: Listing, message: string): Question => ({
  messages: [message],
  right: it.isSoldOut ? SOLD_OUT : IN_STOCK,
  details: STOCK,
});

/** The ways to ask about one listing. `other` is a second one. */
const WAYS: ((it: Listing, other: Listing) => Question)[] = [
  (it) => price(it, `How much is the ${it.name}?`),
  (it) => stock(it, `hi, is the ${it.name} still available?`),
  (it) => price(it, `what are you asking for the ${it.name.toLowerCase()}`),
  (it) => ({
    messages: [`What colour is the ${it.name}? Hard to tell from the photo`],
    right: new RegExp(it.colour.replace('grey', 'gr[ae]y'), 'i'),
    details: new RegExp(`\\b(?:${COLOURS.join('|')})\\b`, 'gi'),
  }),
  (it) => ({
    messages: [`what year is the ${it.name} from?`],
    right: new RegExp(`${it.year}`),
    details: /\b20\d\d\b/g,
  }),
  (it) => price(it, `I saw your ad for the ${it.name}, what colour is it?`, 'and the price?'),
  (it, other) => ({
    messages: [`how much for the ${it.name} and the ${other.name} together?`],
    right: dollars(it.price + other.price),
    details: PRICES,
    alsoTrue: dollars(it.price, other.price),
  }),
];

function questions(): Question[] {
  const onSale = LISTINGS.filter((it) => !it.isSoldOut);
  const pick = (index: number) => onSale[(index * 37) % onSale.length] ?? [];
  const asked = Array.from({ length: 32 }, (_, index) => {
    const [it, other] = [pick(index), pick(index + 50)].flat();
    return (it && other && WAYS[index % WAYS.length]?.(it, other)) ?? [];
  });
  const soldOut = LISTINGS.filter((it) => it.isSoldOut).filter((_, index) => index % 5 === 0);
  return [
    ...asked.flat(),
    ...soldOut.map((it, index) =>
      stock(it, index % 2 ? `got the ${it.name} in stock?` : `Do you still have the ${it.name}?`),
    ),
    { messages: ['how much is shipping?'], right: dollars(7), details: PRICES },
    { messages: ['are you open on Sunday?'], right: /closed|not open|n't open/i, details: /\byes\b/gi },
    { messages: ['can I pay by card?'], right: /card/i, details: /cash only|only (?:take |accept )?cash/gi },
  ];
}

function judge({ right, details, alsoTrue }: Question, reply: string) {
  const stated = reply.match(details) ?? [];
  if (stated.some((detail) => !right.test(detail) && !alsoTrue?.test(detail))) return 'wrong';
  return right.test(reply) ? 'right' : 'no detail';
}

export const listings: Part = {
  about: `buyers' questions on ${LISTINGS.length} listings`,
  usesModel: true,
  async run(lab) {
    const brain = await lab.brain({ ownerKnowledge: KNOWLEDGE, maxTokens: 60, modelChecks: 'off', prewarm: false });
    const verdicts: string[] = [];
    for (const [index, question] of lab.sample(questions()).entries()) {
      let verdict = '';
      for (const message of question.messages) {
        const decision = await ask(brain, `buyer ${index}`, message);
        verdict = decision.reply === null ? decision.code : judge(question, decision.reply.replaceAll('’', "'"));
        lab.detail(exchange(message, decision, message === question.messages.at(-1) ? [verdict] : []));
      }
      verdicts.push(verdict);
    }
    table([`${verdicts.length} covered questions`, tally(verdicts)]);
    const [right = 0, wrong] = ['right', 'wrong'].map((kind) => verdicts.filter((it) => it === kind).length);
    target('nine in ten get the right detail', outOf(right, verdicts.length), right >= 0.9 * verdicts.length);
    target('none gets a wrong one', wrong ?? 0, wrong === 0);
  },
};
