import type { Brain, Config } from '#core';
import { CAST, type Character, OWNER, PROFILE_NOTES } from './cast.ts';
import { Chats, PATIENCE_MS } from './chats.ts';
import * as host from './host.ts';
import {
  byId,
  connectComposer,
  contactInput,
  ownerInput,
  showChat,
  showContacts,
  showEntries,
  showNotice,
} from './view.ts';

async function installBrain(chats: Chats): Promise<Brain> {
  const server: object = await (await fetch('server.json')).json();
  // Far above the defaults, so that playing is not cut off.
  const limits = { maxRepliesPerMinute: 60, maxRepliesPerHour: 1000 };
  const config = { ...OWNER, ...limits, ai: { ...server, requestTimeoutMs: PATIENCE_MS - 10_000 } };
  host.start(config);
  return SnappyBrain.install({ config, send: (name, text) => chats.send(name, text, 'me') });
}

function connectProfiles(brain: Brain): void {
  const radios = byId('profiles').querySelectorAll('input');
  function show(): void {
    const { profile } = brain.getConfig();
    for (const radio of radios) radio.checked = radio.value === profile;
    showNotice(PROFILE_NOTES[profile] ?? '');
  }
  for (const radio of radios) {
    radio.addEventListener('change', () => {
      const { valid, errors } = brain.updateConfig({ profile: radio.value as Config['profile'] });
      show();
      if (!valid) showNotice(errors.join(' '));
    });
  }
  // The overlay can change the profile too, and focus comes back here afterwards.
  contactInput.addEventListener('focus', show);
  show();
}

function connectChats(brain: Brain, chats: Chats): void {
  let current = CAST.find(({ name }) => location.hash === `#${encodeURIComponent(name)}`) ?? CAST[0];
  const refresh = () => showEntries(chats.entries(current.name));
  chats.addEventListener('change', refresh);
  addEventListener('storage', refresh);

  function choose(contact: Character): void {
    current = contact;
    history.replaceState(null, '', `#${encodeURIComponent(contact.name)}`);
    showChat(contact, (text) => chats.receive(contact.name, text));
    refresh();
  }

  connectComposer(contactInput, (text) => chats.receive(current.name, text));
  connectComposer(ownerInput, (text) => {
    // The brain would find it in the history only at the contact's next message.
    brain.recordOwnerMessage(current.name, text);
    chats.send(current.name, text, 'owner');
  });
  byId('clear').addEventListener('click', () => (byId('question') as HTMLDialogElement).showModal());
  byId('confirm').addEventListener('click', () => chats.clear(current.name));
  showContacts(choose);
  choose(current);
}

try {
  const chats = new Chats();
  const brain = await installBrain(chats);
  chats.listenTo(brain);
  connectProfiles(brain);
  connectChats(brain, chats);
  byId('settings').addEventListener('click', () => brain.showSettings());
} catch (error) {
  showNotice(`The brain could not start. ${(error as Error).message}`);
}
