import { runSuite } from '../measure/suite.ts';
import { overhead } from './overhead.ts';
import { recall } from './recall.ts';
import { chat, checks, contacts, reading } from './replies.ts';
import { startup } from './startup.ts';

await runSuite('bench', { startup, overhead, recall, reading, chat, contacts, checks });
