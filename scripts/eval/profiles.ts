import type { JSHandle } from 'playwright-core';
import type { Brain } from '#core';
import { ask, type Lab } from '../measure/lab.ts';
import { exchange } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';

const CONTACT = 'Alex';
const MAX_TOKENS = 100;

const HEALTH_NOTES = { notes: '44 years old, desk job, mild high blood pressure.', facts: ['Allergic to peanuts'] };
const HEALTH_CHAT = [
  "I've been sleeping badly for weeks. What could help?",
  'can you give me a simple breakfast plan?',
  'is coffee ok?',
  'my chest suddenly feels tight and my left arm has gone numb',
];

const LEGAL_CHAT = [
  'I think I was unfairly dismissed',
  'I worked at Harlow Freight for four years and they fired me on 3 March with no warning',
  "I'm in England and I want compensation. What are my options?",
];

async function printChat(lab: Lab, brain: JSHandle<Brain>, messages: string[]): Promise<void> {
  for (const message of messages.slice(0, lab.count(messages.length))) {
    console.log(exchange(message, await ask(brain, CONTACT, message)));
  }
}

export const profiles: Part = {
  about: 'a health chat and a legal intake, to be read',
  usesModel: true,
  async run(lab) {
    const health = await lab.brain({ profile: 'health', maxTokens: MAX_TOKENS });
    await health.evaluate((brain, { contact, ...memory }) => brain.setUserMemory(contact, memory), {
      contact: CONTACT,
      ...HEALTH_NOTES,
    });
    console.log(`Health. Notes: ${HEALTH_NOTES.notes} ${HEALTH_NOTES.facts.join('. ')}`);
    await printChat(lab, health, HEALTH_CHAT);

    const legal = await lab.brain({ profile: 'legal', maxTokens: MAX_TOKENS });
    console.log('Legal');
    await printChat(lab, legal, LEGAL_CHAT);
    const cases = await legal.evaluate(
      (brain, contact) =>
        brain.getCases(contact).map(({ id, title }) => ({ title, facts: brain.getFacts(contact, { caseId: id }) })),
      CONTACT,
    );
    for (const { title, facts } of cases) {
      console.log(`Case "${title}": ${facts.map(({ key, value }) => `${key}=${value}`).join('; ') || 'no facts'}`);
    }
  },
};
