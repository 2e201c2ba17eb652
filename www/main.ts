import type { Brain, Config } from '#core';
import { CAST, type Character, PROFILE_NOTES } from './cast.ts';
import { Chats, PATIENCE_MS } from './chats.ts';
import * as host from './host.ts';
import { byId, input, showChat, showContacts, showEntries, showNotice } from './view.ts';

async function installBrain(): Promise<Brain> {
  const server: object = await (await fetch('server.json')).json();
  // Far above the defaults, so that playing is not cut off.
  const limits = { maxRepliesPerMinute: 60, maxRepliesPerHour: 1000 };
  const config = { ...limits, ai: { ...server, requestTimeoutMs: PATIENCE_MS - 10_000 } };
  host.start(config);
  return SnappyBrain.install({ config });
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
  input.addEventListener('focus', show);
  show();
}

function connectChats(brain: Brain): void {
  let [current] = CAST;
  const refresh = () => showEntries(chats.entries(current.name));
  const chats = new Chats(brain, refresh);

  function choose(contact: Character): void {
    current = contact;
    showChat(contact, (text) => chats.send(contact.name, text));
    refresh();
  }

  byId('composer').addEventListener('submit', (event) => {
    event.preventDefault();
    if (input.value.trim()) chats.send(current.name, input.value.trim());
    input.value = '';
  });
  byId('clear').addEventListener('click', () => chats.clear(current.name));
  showContacts(choose);
  choose(current);
}

try {
  const brain = await installBrain();
  connectProfiles(brain);
  connectChats(brain);
  byId('settings').addEventListener('click', () => brain.showSettings());
} catch (error) {
  showNotice(`The brain could not start. ${(error as Error).message}`);
}
