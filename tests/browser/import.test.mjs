import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { crc32, deflateRawSync } from 'node:zlib';
import { message, promptText, setUp } from '../support/scene.mjs';

const fixture = (name) => readFileSync(new URL(`../fixtures/chats/${name}`, import.meta.url), 'utf8');
const IPHONE = fixture('whatsapp-iphone.txt');
const SAID = ['them: café at 7? my treat 🎉', 'me: yes!\nbringing: the map', 'them: 我到家了', 'me: good night'];

/** A zip of these files, each deflated. */
function zip(files) {
  const fields = (...pairs) =>
    Buffer.concat(pairs.map(([value, width]) => Buffer.from(new Uint32Array([value]).buffer, 0, width)));
  const [entries, directory] = [[], []];
  for (const [path, text] of Object.entries(files)) {
    const [name, data, offset] = [Buffer.from(path), deflateRawSync(text), Buffer.concat(entries).length];
    const sizes = fields([crc32(text), 4], [data.length, 4], [Buffer.byteLength(text), 4], [name.length, 4]);
    const common = Buffer.concat([fields([20, 4], [8, 2], [0, 4]), sizes]);
    entries.push(Buffer.from('PK\x03\x04'), common, name, data);
    directory.push(Buffer.from('PK\x01\x02\x14\0'), common, Buffer.alloc(10), fields([offset, 4]), name);
  }
  const [body, listing] = [Buffer.concat(entries), Buffer.concat(directory)];
  const end = [Buffer.from('PK\x05\x06'), Buffer.alloc(8), fields([listing.length, 4], [body.length, 4], [0, 2])];
  return Buffer.concat([body, listing, ...end]);
}

/** Gives the report, or the error's message and speakers. */
const importBytes = (page, bytes, options) =>
  page.evaluate(
    ([bytes, options]) =>
      brain.importData(Uint8Array.from(bytes), options).catch(({ message, speakers }) => ({ message, speakers })),
    [[...bytes], options],
  );

async function chats(brain) {
  const { contacts } = JSON.parse(await brain.exportData());
  return contacts.map(({ id, messages }) => [id, messages.map(({ from, text }) => `${from}: ${text}`)]);
}

test('the zip that a phone saves is imported once, and recalled', async (t) => {
  const { brain, page } = await setUp(t);
  const file = zip({ 'notes.txt': 'shopping', '_chat.txt': IPHONE, '__MACOSX/._chat.txt': 'x', 'photo.jpg': 'x' });
  assert.deepEqual((await importBytes(page, file)).speakers, ['Zoë Hart', 'Jo']);
  assert.deepEqual(await brain.getContacts(), []);
  assert.equal((await importBytes(page, file, { me: 'Jo' })).messages, 4);
  assert.equal((await brain.importData(fixture('whatsapp-android.txt'), { me: 'Jo' })).messages, 0);
  assert.deepEqual(await chats(brain), [['Zoë Hart', SAID]]);
  assert.match(promptText(await brain.previewContext(message('Which café was my treat?', 'Zoë Hart'))), /café at 7/);
});

test('a chat that Messenger spreads over several files becomes one', async (t) => {
  const { brain, page } = await setUp(t);
  const chat = JSON.parse(fixture('messenger.json'));
  const part = (messages) => JSON.stringify({ ...chat, messages });
  const file = zip({
    'inbox/zoe/message_1.json': part(chat.messages.slice(0, 5)),
    'inbox/zoe/message_2.json': part(chat.messages.slice(5)),
    'profile.json': '{}',
  });
  await importBytes(page, file);
  assert.deepEqual(await chats(brain), [['Zoë Hart', SAID]]);
});

test("WhatsApp's times are the owner's local ones", async (t) => {
  const { brain, page } = await setUp(t);
  await brain.importData(IPHONE, { me: 'Jo', contact: 'Zo' });
  const [{ timestamp }] = await brain.recall('Zo', 'treat', 1);
  assert.equal(timestamp, await page.evaluate(() => new Date(2024, 2, 4, 18, 20).getTime()));
});

test('UTF-16 is read in either byte order, and where it was misread without loss', async (t) => {
  const { brain, page } = await setUp(t);
  const utf16 = (text) => Buffer.from(text, 'utf16le');
  const store = '{"Ann":{"messages":[{"text":"hi","from":"Them","timestamp":"2024-03-04T18:20:00Z"}]}}';
  for (const bytes of [utf16(`\ufeff${IPHONE}`), utf16(IPHONE).swap16()]) await importBytes(page, bytes, { me: 'Jo' });
  for (const text of [utf16(store).toString(), utf16(`\ufeff${store}`).toString()]) await brain.importData(text);
  await brain.importData(utf16(`\ufeff${IPHONE}`).toString('latin1'), { me: 'Jo' });
  await assert.rejects(brain.importData(utf16(`\ufeff${IPHONE}`).toString()), /UTF-16/);
  assert.deepEqual(await chats(brain), [
    ['Ann', ['them: hi']],
    ['Zoë Hart', SAID],
  ]);
});

test('a bad file or option is refused whole, with its cause', async (t) => {
  const { brain, page } = await setUp(t);
  const whole = zip({ '_chat.txt': IPHONE });
  const refusals = [
    [whole.subarray(0, -30), /damaged/],
    [Buffer.from(whole).fill(7, 90, 95), /damaged/],
    [zip({ 'message_1.html': '<html>' }), /no chat/],
    [zip({ 'a/message_1.json': fixture('messenger.json'), 'b/message_1.json': '{"messages":[' }), /not valid JSON/],
    [Buffer.from('24/03/24, 18:20 - Zoë: café', 'latin1'), /UTF-8/],
    [Buffer.from('04/03/24, 18:20 - Ann: hi'), /ambiguous.*dateOrder/],
    [whole, /dateOrder must be/, { dateOrder: 'uk' }],
    [whole, /contact must be a string/, { contact: 7 }],
  ];
  for (const [file, cause, options] of refusals) {
    assert.match((await importBytes(page, file, { me: 'Jo', ...options })).message, cause);
  }
  assert.deepEqual(await brain.getContacts(), []);
});

test('a long chat reports its progress', async (t) => {
  const { page } = await setUp(t);
  const { messages, shares } = await page.evaluate(async () => {
    const shares = [];
    const lines = Array.from({ length: 3000 }, (_, at) => `24/03/24, 18:20 - ${at % 2 ? 'Jo' : 'Ann'}: line ${at}`);
    const report = await brain.importData(lines.join('\n'), { me: 'Jo', onProgress: (share) => shares.push(share) });
    return { ...report, shares };
  });
  assert.equal(messages, 3000);
  assert.ok(shares.length > 5 && shares.at(-1) === 1);
  assert.deepEqual(
    shares,
    shares.toSorted((one, other) => one - other),
  );
});
