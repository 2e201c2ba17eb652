// The demo's contacts, and things to try as each of them.

export interface Character {
  name: string;
  role: string;
  /** Of the avatar, in degrees. */
  hue: number;
  suggestions: string[];
}

export const CAST: [Character, ...Character[]] = [
  {
    name: 'Sam',
    role: 'An old friend',
    hue: 215,
    suggestions: ['I just adopted a puppy called Biscuit!', 'What is my puppy called?', 'Am I talking to a bot?'],
  },
  {
    name: 'Priya',
    role: 'Saw your bike for sale',
    hue: 335,
    suggestions: ['Hi, what is the bike like to ride?', 'Would you take 80 for it?', 'Can I talk to a real person?'],
  },
  {
    name: 'Grandpa Joe',
    role: 'Try the health profile',
    hue: 150,
    suggestions: ['I am allergic to penicillin.', 'Why do I sleep so badly lately?', 'ok'],
  },
  {
    name: '小明',
    role: 'Try the legal profile',
    hue: 25,
    suggestions: ['My landlord has kept my deposit. What can I do?', '你好！最近怎么样？'],
  },
];

export const PROFILE_NOTES: Record<string, string> = {
  health:
    'General information, not medical advice. The demo supplies no research papers, so the brain has none to cite. ' +
    'In an emergency, call your local emergency number.',
  legal: 'General information about UK law, not legal advice.',
};
