import type { WebContents } from 'electron';
import { fetchTransport, Gateway } from '../gateway.ts';
import { endpointBase, type Policy, parseAddress } from '../policy.ts';
import { notEnabled } from '../protocol.ts';
import { CHANNEL } from './channel.ts';

/** Serves the preload of `contents`, while its top frame shows one of `sites`. Throws on an invalid address. */
export function attachRelay(contents: WebContents, settings: Policy & { sites: string[] }): void {
  if (!Array.isArray(settings.sites)) throw new Error('`sites` must list the origins that may use the relay.');
  const sites = settings.sites.map((site) => parseAddress(site, 'https').origin);
  const policy = { ...settings, endpoint: endpointBase(settings.endpoint) };

  function policyForPage(): Policy {
    const { origin } = contents.mainFrame;
    if (!sites.includes(origin)) throw notEnabled(origin);
    return policy;
  }

  const gateway = new Gateway(policyForPage, fetchTransport, (text) => contents.send(CHANNEL, text));
  contents.ipc.on(CHANNEL, ({ senderFrame }, text) => {
    if (senderFrame === contents.mainFrame) gateway.receive(text);
  });
  contents.on('did-navigate', () => gateway.abortAll());
  contents.on('destroyed', () => gateway.abortAll());
}
