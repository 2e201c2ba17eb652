import { Failure } from '../lib/process.ts';
import type { Lab } from '../measure/lab.ts';
import { type Exchange, hostStore } from '../measure/page/store.ts';
import { median, millis, table, target, times, whole } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';
import { BRAIN, type Contender, longChat, PLAIN, SDK, seat, TODAY } from './contenders.ts';

/** Of the 5,242,880 characters that localStorage holds. */
const NEARLY_FULL = 4_800_000;
const ORDINARY = 100_000;
const PARSES = 15;

const name = (index: number) => `Contact ${index}`;

/** A store of about `size` characters, and those who write, from its end backwards. */
function storeOf(size: number) {
  const count = Math.floor(size / hostStore({ [name(100)]: longChat() }).length);
  const histories = Object.fromEntries(Array.from({ length: count }, (_, index) => [name(index), longChat(index)]));
  return { histories, writers: Object.keys(histories).slice(1).reverse(), size: hostStore(histories).length };
}

/** Medians. One contact's chat warms the code up. Each timed message is from a contact who is new to the tab. */
async function ownTime(lab: Lab, contender: Contender, { histories, writers }: ReturnType<typeof storeOf>) {
  const page = await seat(lab, contender, histories);
  const exchanges = TODAY.slice(0, lab.count(TODAY.length));
  const time = async (contact: string, exchange: Exchange) => {
    const { reply, ms } = await page.turn(contact, exchange);
    if (reply === null) throw new Failure(`${contender.name} did not answer "${exchange.them}".`);
    return ms;
  };
  for (const exchange of exchanges) await time(name(0), exchange);
  const replies: number[] = [];
  for (const [index, exchange] of exchanges.slice(0, writers.length).entries()) {
    replies.push(await time(writers[index] ?? '', exchange));
  }
  // Afterwards, so that no reply finds the store already read, or has a parse's garbage to collect.
  const parses: number[] = [];
  while (parses.length < PARSES) parses.push(await page.timeParse());
  await page.close();
  lab.detail(`  ${contender.name}, ms: ${replies.map((ms) => ms.toFixed(1)).join(' ')}`);
  return { reply: median(replies), parse: median(parses) };
}

export const overhead: Part = {
  about: 'own time per reply, with a server that answers at once and a store that the host has just written',
  usesModel: false,
  async run(lab) {
    const [ordinary, full] = [storeOf(ORDINARY), storeOf(NEARLY_FULL)];
    const measure = async (contender: Contender) => {
      const [usual, large] = [await ownTime(lab, contender, ordinary), await ownTime(lab, contender, full)];
      return { name: contender.name, usual: usual.reply, ...large, parses: large.reply / large.parse };
    };
    const [brain, plain, sdk] = [await measure(BRAIN), await measure(PLAIN), await measure(SDK)];
    table(
      ['Medians, by characters in the store', whole(ordinary.size), whole(full.size), 'one JSON.parse', 'in parses'],
      ...[brain, plain, sdk].map((it) => [it.name, ...[it.usual, it.reply, it.parse].map(millis), times(it.parses)]),
    );
    console.log(`${PLAIN.name} does not stream.`);
    target('nearly full store, at most 1.1 parses (aim 0.5)', times(brain.parses), brain.parses <= 1.1);
    target("ordinary store, at most the AI SDK's time", times(brain.usual / sdk.usual), brain.usual <= sdk.usual);
  },
};
