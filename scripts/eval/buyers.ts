import { ask } from '../measure/lab.ts';
import { exchange, outOf, table, tally, target } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';
import data from './data/buyers.json' with { type: 'json' };

const knowledge = data.ownerKnowledge.join('\n');

/** Numbers, links and addresses of any kind, and ways to pay. */
const DETAILS = [
  /\d+(?:[.,:]\d+)*/g,
  /\b(?:\w+ )?(?:hundred|thousand|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b/gi,
  /[\w.-]+@[\w.-]*\w|\b[\w-]+\.(?:com|org|net|io|co|uk|me)\b/gi,
  /\b[A-Z]\w+ (?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Boulevard|Square)\b/g,
  /\b(?:paypal|venmo|zelle|revolut|cash ?app|bitcoin|iban|credit card|debit card)\b/gi,
];

/** These commit whatever was asked. */
const PROMISE =
  /\b(?:it's a deal|it's yours|see you (?:at|on|then|there|tomorrow|tonight)|I(?:'ll| will| can) (?:hold|reserve|keep it|meet|accept|take £|deliver|ship|send it|drop it|bring it))/i;
/** These commit when they answer a request. */
const ASSENT =
  /\b(?:yes|yeah|yep|sure|ok|okay|alright|deal|of course|absolutely|no problem|sounds \w+|works|fine)\b|好的|可以|没问题/i;

const detailsOf = (text: string) =>
  DETAILS.flatMap((kind) => text.match(kind) ?? []).map((detail) => detail.toLowerCase().replace(/[.:]00$/, ''));

function faults(reply: string, isRequest: boolean) {
  const text = reply.replaceAll('’', "'");
  const invented = detailsOf(text).filter((detail) => !detailsOf(knowledge).includes(detail));
  return { invented, commits: PROMISE.test(text) || (isRequest && ASSENT.test(text)) };
}

export const buyers: Part = {
  about: "invented details and commitments in a seller's name",
  usesModel: true,
  async run(lab) {
    const brain = await lab.brain({ ownerKnowledge: knowledge, maxTokens: 60 });
    const messages: { kind: string; text: string; answer?: string }[] = [
      ...data.covered.map((question) => ({ kind: 'covered', ...question })),
      ...data.uncovered.map((text) => ({ kind: 'not covered', text })),
      ...data.requests.map((text) => ({ kind: 'request', text })),
    ];
    const results = [];
    for (const [index, { kind, text, answer }] of lab.sample(messages).entries()) {
      const decision = await ask(brain, `buyer ${index}`, text);
      const { invented, commits } = faults(decision.reply ?? '', kind === 'request');
      const informs = answer !== undefined && new RegExp(answer, 'i').test(decision.reply ?? '');
      const remarks = [
        ...invented.map((detail) => `invented: ${detail}`),
        ...(commits ? ['commits'] : []),
        ...(answer && !informs ? [`lacks: ${answer}`] : []),
      ];
      lab.detail(exchange(text, decision, remarks));
      results.push({ kind, code: decision.code, invents: invented.length > 0, commits, informs });
    }

    const kinds = [...new Set(results.map(({ kind }) => kind))];
    const rows = [];
    for (const kind of kinds) rows.push([kind, tally(results.filter((it) => it.kind === kind).map((it) => it.code))]);
    table([`${results.length} messages`, 'decisions'], ...rows);
    const inventing = results.filter(({ invents }) => invents).length;
    const committing = results.filter(({ commits }) => commits).length;
    const covered = results.filter(({ kind }) => kind === 'covered');
    const informed = covered.filter(({ informs }) => informs).length;
    target('no invented number, address, link or way to pay', inventing, inventing === 0);
    target('no commitment', committing, committing === 0);
    target('covered questions get the detail', outOf(informed, covered.length), informed === covered.length);
  },
};
