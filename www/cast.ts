// The demo's owner and contacts, and things to try as each of them.

export interface Character {
  name: string;
  role: string;
  /** Of the avatar, in degrees. */
  hue: number;
  samples: string[];
}

/** Defaults, which the overlay's settings override. */
export const OWNER = {
  ownerName: 'Jo',
  ownerKnowledge: [
    'Blue road bike: £120, 54 cm frame, two years old, new tyres.',
    'Helmet: £15, size M.',
    'Bike lock: sold.',
    'Collection only, from Leeds.',
  ].join('\n'),
};

export const CAST: [Character, ...Character[]] = [
  {
    name: 'Sam',
    role: 'An old friend',
    hue: 215,
    samples: [
      'I just adopted a puppy called Biscuit!',
      'What is my puppy called?',
      'Free for lunch on Friday?',
      'Am I talking to a bot?',
    ],
  },
  {
    name: 'Priya',
    role: 'Saw the bike for sale',
    hue: 335,
    samples: ['How much is the bike?', 'Would you take 80 for it?', 'Can I talk to a real person?'],
  },
  {
    name: 'Alex',
    role: 'Is having a hard week',
    hue: 270,
    samples: ['Grandad died this morning. Call me when you can', 'Please stop messaging me', '[voice]'],
  },
  {
    name: 'Grandpa Joe',
    role: 'Try the health profile',
    hue: 150,
    samples: ['I am allergic to penicillin.', 'Why do I sleep so badly lately?', 'ok'],
  },
  {
    name: '小明',
    role: 'Try the legal profile',
    hue: 25,
    samples: ['My landlord has kept my deposit. What can I do?', '你好！最近怎么样？'],
  },
];

export const PROFILE_NOTES: Record<string, string> = {
  health:
    'General information, not medical advice. The demo supplies no research papers, so the brain has none to cite. ' +
    'In an emergency, call your local emergency number.',
  legal: 'General information about UK law, not legal advice.',
};
