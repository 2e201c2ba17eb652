import type { Decision } from '#core';
import { CAST, type Character } from './cast.ts';

/** A message, or the reason why the brain sent none. */
export interface Entry {
  kind: 'them' | 'me' | 'typing' | Exclude<Decision['outcome'], 'reply'>;
  text: string;
  caption?: string;
}

export const byId = (id: string) => document.getElementById(id) as HTMLElement;
export const input = byId('text') as HTMLInputElement;

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const created = Object.assign(document.createElement(tag), { className });
  created.append(...children);
  return created;
}

function button(className: string, onClick: () => void, ...children: (Node | string)[]): HTMLElement {
  const created = element('button', className, ...children);
  created.addEventListener('click', onClick);
  return created;
}

export function showContacts(onChoose: (contact: Character) => void): void {
  const buttons = CAST.map((contact) => {
    const avatar = element('span', 'avatar', contact.name.charAt(0));
    avatar.ariaHidden = 'true';
    avatar.style.setProperty('--hue', String(contact.hue));
    const label = element('span', '', contact.name, element('small', '', contact.role));
    return button('contact', () => onChoose(contact), avatar, label);
  });
  byId('contacts').replaceChildren(...buttons);
}

export function showChat(contact: Character, onSuggestion: (text: string) => void): void {
  for (const [index, row] of [...byId('contacts').children].entries())
    row.ariaCurrent = String(CAST[index] === contact);
  byId('title').textContent = contact.name;
  byId('suggestions').replaceChildren(...contact.suggestions.map((text) => button('', () => onSuggestion(text), text)));
  input.placeholder = `Write as ${contact.name}`;
  input.disabled = false;
  input.focus();
}

export function showEntries(entries: Entry[]): void {
  const list = byId('messages');
  const rows = entries.map(({ kind, text, caption }) =>
    element('p', `entry ${kind}`, text, caption ? element('small', '', caption) : ''),
  );
  // Rows that are already there stay, so that a screen reader announces only the new ones.
  let kept = 0;
  while (list.children[kept]?.isEqualNode(rows[kept] ?? null)) kept++;
  while (list.children.length > kept) list.lastElementChild?.remove();
  list.append(...rows.slice(kept));
  list.scrollTop = list.scrollHeight;
}

export function showNotice(text: string): void {
  byId('notice').textContent = text;
}
