import MiniSearch from 'minisearch';
import type { Lab } from '../measure/lab.ts';
import { hostStore } from '../measure/page/store.ts';
import { mean, percent, sum, table, target, whole } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';
import { type LocomoChat, readLocomo } from './data-sets.ts';
import { words } from './words.ts';

const LIMIT = 10;
const BM25 = { k1: 1.2, b: 0.75 };

/** For each question, the positions of the messages found, best first. */
type Rankings = number[][];

async function byBrain(lab: Lab, { contact, messages, questions }: LocomoChat): Promise<Rankings> {
  const page = await lab.page();
  const found = await page.evaluate(
    async ({ file, contact, questions, limit }) => {
      const brain = await SnappyBrain.create();
      await brain.importData(file);
      return Promise.all(questions.map(({ text }) => brain.recall(contact, text, limit)));
    },
    { file: hostStore({ [contact]: messages }), contact, questions, limit: LIMIT },
  );
  await page.close();
  return found.map((hits) => hits.map((hit) => messages.findIndex(({ timestamp }) => timestamp === hit.timestamp)));
}

function byMiniSearch({ messages, questions }: LocomoChat): Rankings {
  const index = new MiniSearch({ fields: ['text'] });
  index.addAll(messages.map(({ text }, id) => ({ id, text })));
  return questions.map(({ text }) => index.search(text).map(({ id }) => id));
}

function byBm25({ messages, questions }: LocomoChat): Rankings {
  const documents = messages.map(({ text }) => words(text));
  const usualLength = mean(documents.map((document) => document.length));
  const { k1, b } = BM25;
  return questions.map(({ text }) => {
    const scored = documents.map((document, position) => ({ position, length: document.length, score: 0 }));
    for (const word of new Set(words(text))) {
      const counts = documents.map((document) => document.filter((it) => it === word).length);
      const holders = counts.filter(Boolean).length;
      const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
      for (const entry of scored) {
        const count = counts[entry.position] ?? 0;
        entry.score += (rarity * count * (k1 + 1)) / (count + k1 * (1 - b + (b * entry.length) / usualLength));
      }
    }
    return scored.sort((first, second) => second.score - first.score).map(({ position }) => position);
  });
}

/** For each question, the share of its evidence among the first results. */
const scores = ({ questions }: LocomoChat, rankings: Rankings) =>
  questions.map(({ evidence }, index) => {
    const top = rankings[index]?.slice(0, LIMIT) ?? [];
    return evidence.filter((position) => top.includes(position)).length / evidence.length;
  });

export const recall: Part = {
  about: 'evidence recall at 10 on LoCoMo',
  usesModel: false,
  async run(lab) {
    const folder = lab.dataSet('locomo');
    if (!folder) return;
    const chats = lab.sample(readLocomo(folder));
    const ours: number[] = [];
    for (const chat of chats) {
      const found = scores(chat, await byBrain(lab, chat));
      for (const { text, evidence } of chat.questions.filter((_, index) => found[index] === 0)) {
        lab.detail(`  missed: ${text}\n      ${evidence.map((at) => chat.messages[at]?.text).join('\n      ')}`);
      }
      ours.push(...found);
    }
    const peer = (rank: typeof byBm25) => percent(mean(chats.flatMap((chat) => scores(chat, rank(chat)))));
    table(
      [`${whole(ours.length)} questions, ${whole(sum(chats.map((it) => it.messages.length)))} messages`, 'recall'],
      ['Snappy Brain', percent(mean(ours))],
      ['MiniSearch, default options', peer(byMiniSearch)],
      ['Plain BM25', peer(byBm25)],
    );
    target('at least 68%', percent(mean(ours)), mean(ours) >= 0.68);
  },
};
