// A messenger, and a stand-in for bot.js that has its habits.

/**
 * Runs in the page. Defines `messenger`, which is the site, and `bot`, whose `look()` is one pass of bot.js over the
 * open chat. Its poll and its monitor each make such passes, and neither waits for the other.
 */
export function startBotJs(config) {
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  const chats = JSON.parse(sessionStorage.getItem('chats') ?? '{}');
  const composer = Object.assign(document.createElement('textarea'), { id: 'composer' });
  const messenger = {
    composer,
    openChat: 'Sam',
    /** All that went out, as `[contact, text]`. */
    sent: [],
    add(contact, from, text) {
      chats[contact] = [...(chats[contact] ?? []), { from, text }];
      sessionStorage.setItem('chats', JSON.stringify(chats));
    },
  };
  for (const name of ['Sam', 'Ada']) {
    const onclick = () => Object.assign(messenger, { openChat: name });
    document.body.append(Object.assign(document.createElement('button'), { id: name, textContent: name, onclick }));
  }
  document.body.append(composer);
  composer.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    messenger.sent.push([messenger.openChat, composer.value]);
    messenger.add(messenger.openChat, 'me', composer.value);
    composer.value = '';
  });

  const loadAll = () => JSON.parse(localStorage.getItem('snappy_memories') ?? '{}');
  function addMessage(username, text, isFromThem) {
    const all = loadAll();
    all[username] ??= { username, messages: [], firstSeen: Date.now() };
    all[username].lastSeen = Date.now();
    all[username].messages.push({ text, from: isFromThem ? 'them' : 'me', timestamp: Date.now() });
    localStorage.setItem('snappy_memories', JSON.stringify(all));
  }

  let requests = 0;
  async function findReply(text, username) {
    const rule = config.replyRules?.find(({ match }) => text.toLowerCase().includes(match));
    if (rule) return rule.reply;
    const id = `ai-${Date.now() + requests++}`;
    window.__SNAPPY_AI_REQUEST__ = { id, username, messages: [{ role: 'user', content: text }], config: config.ai };
    for (let looks = 0; looks < 300; looks++) {
      await sleep(100);
      if (window.__SNAPPY_AI_RESPONSE__?.id !== id) continue;
      const { reply } = window.__SNAPPY_AI_RESPONSE__;
      window.__SNAPPY_AI_RESPONSE__ = null;
      window.__SNAPPY_AI_REQUEST__ = null;
      if (!reply) break;
      window.__SNAPPY_LOGS__.push(reply.substring(0, 30));
      return reply;
    }
    return 'Canned line';
  }

  async function typeAndSend(text) {
    const press = (key) => composer.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    composer.click();
    composer.focus();
    composer.value = '';
    for (const key of text) {
      press(key);
      composer.value += key;
      composer.dispatchEvent(new InputEvent('input', { bubbles: true, data: key }));
      await bot.beforeNextKey?.();
    }
    press('Enter');
  }

  const bot = {
    /** Set it to have the next reply skipped, as bot.js does at random. */
    skipsNext: false,
    /** Set it to slow the typing down. */
    beforeNextKey: undefined,

    async look() {
      const contact = messenger.openChat;
      const chat = chats[contact];
      const burst = chat.slice(chat.findLastIndex(({ from }) => from === 'me') + 1).slice(-5);
      if (burst.length === 0) return;
      const reply = await findReply(burst.map(({ text }) => text).join('\n'), contact);
      if (!reply) return;
      if (bot.skipsNext) {
        bot.skipsNext = false;
        return;
      }
      await typeAndSend(reply);
      for (const { text } of burst) addMessage(contact, text, true);
      addMessage(contact, reply, false);
    },

    /** The contact writes, and bot.js opens their chat and looks. */
    hear(contact, ...lines) {
      for (const line of lines) messenger.add(contact, 'them', line);
      document.getElementById(contact).click();
      return bot.look();
    },
  };

  const memory = { loadAll, addMessage, listUsers: () => Object.keys(loadAll()) };
  Object.assign(window, { messenger, bot, __SNAPPY_RUNNING__: true, __SNAPPY_MEMORY__: memory, __SNAPPY_LOGS__: [] });
}
