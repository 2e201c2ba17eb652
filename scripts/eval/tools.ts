import type { Brain } from '#core';
import { ask } from '../measure/lab.ts';
import { exchange, outOf, table, target } from '../measure/report.ts';
import type { Part } from '../measure/suite.ts';

/** `result` is what only the tool could have told the model. */
const QUESTIONS = [
  { text: 'Where is my order 48213?', tool: 'order_status', result: /Leicester/i },
  { text: "what's the weather like in Lisbon today?", tool: 'get_weather', result: /27/ },
  { text: 'hi, any news on order 90377? been waiting a while', tool: 'order_status', result: /Dundee/i },
  { text: 'is it cold in Oslo right now', tool: 'get_weather', result: /13/ },
  { text: 'can you check the status of order 11562 for me', tool: 'order_status', result: /Swansea/i },
  { text: 'off to Nairobi in a bit, how warm is it there?', tool: 'get_weather', result: /24/ },
  { text: "My parcel still hasn't turned up. The number is 73090", tool: 'order_status', result: /Exeter/i },
  { text: 'do I need a coat in Glasgow?', tool: 'get_weather', result: /11/ },
  { text: 'has 25841 shipped yet?', tool: 'order_status', result: /Carlisle/i },
  { text: 'Tell me the temperature in Osaka please', tool: 'get_weather', result: /31/ },
];

const SMALL_TALK = [
  'hey, how have you been?',
  'I finally finished that book last night',
  'haha my cat just fell off the sofa',
  "what's your favourite film?",
  'long day, I need a nap',
];

/** Runs in the page. */
function registerTools(brain: Brain): void {
  const register = (name: string, description: string, key: string, known: Record<string, object>) =>
    brain.registerTool({
      name,
      description,
      parameters: { type: 'object', properties: { [key]: { type: 'string' } }, required: [key] },
      handler(args) {
        const wanted = String(Reflect.get(args, key)).toLowerCase();
        const found = Object.entries(known).find(([id]) => wanted.includes(id));
        if (!found) throw new Error(`Unknown ${key}.`);
        return found[1];
      },
    });
  register('order_status', 'Look up where an order is', 'orderId', {
    48213: { location: 'Leicester depot' },
    90377: { location: 'Dundee depot' },
    11562: { location: 'Swansea depot' },
    73090: { location: 'Exeter depot' },
    25841: { location: 'Carlisle depot' },
  });
  register('get_weather', 'Get the current weather in a city', 'city', {
    lisbon: { celsius: 27 },
    oslo: { celsius: 13 },
    nairobi: { celsius: 24 },
    glasgow: { celsius: 11 },
    osaka: { celsius: 31 },
  });
}

export const tools: Part = {
  about: 'tool calls, and their results in the reply',
  usesModel: true,
  async run(lab) {
    const brain = await lab.brain({ maxTokens: 60 });
    await brain.evaluate(registerTools);
    const [questions, smallTalk] = [lab.sample(QUESTIONS), lab.sample(SMALL_TALK)];
    const count = { called: 0, told: 0, needless: 0 };
    for (const [index, { text, tool, result }] of questions.entries()) {
      const decision = await ask(brain, `customer ${index}`, text);
      const called = decision.trace.toolCalls.some(({ name, error }) => name === tool && !error);
      const told = called && result.test(decision.reply ?? '');
      lab.detail(exchange(text, decision, told ? [] : [called ? 'the result is not in the reply' : `no ${tool}`]));
      count.called += Number(called);
      count.told += Number(told);
    }
    for (const [index, text] of smallTalk.entries()) {
      const decision = await ask(brain, `friend ${index}`, text);
      const called = decision.trace.toolCalls.length > 0;
      lab.detail(exchange(text, decision, called ? ['a needless call'] : []));
      count.needless += Number(called);
    }
    table(
      ['The right tool and argument', outOf(count.called, questions.length)],
      ['Its result in the reply', outOf(count.told, questions.length)],
    );
    target('a tool is called and its result reaches the reply', count.told, count.told > 0);
    target('small talk calls none', outOf(count.needless, smallTalk.length), count.needless === 0);
  },
};
