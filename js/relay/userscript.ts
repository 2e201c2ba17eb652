import { Gateway, type Transport } from './gateway.ts';
import type { Policy } from './policy.ts';
import { type HeaderList, hearPage, tellPage } from './protocol.ts';

interface Progress {
  status: number;
  finalUrl?: string;
  responseHeaders: string;
  responseText?: string;
}

/** From userscript-header.txt, which the owner edits. */
declare const POLICY: Policy;
declare function GM_xmlhttpRequest(details: object): { abort(): void };

function parseHeaders(block: string): HeaderList {
  return [...block.matchAll(/^([\w-]+):(.*)$/gm)].map(([, name = '', value = '']) => [name, value.trim()]);
}

const managerTransport: Transport = ({ url, method, headers, body }, signal, emit) =>
  new Promise((resolve, reject) => {
    let headSent = false;
    let passedOn = 0;

    // Some managers give the text so far with each event, and others only with the last.
    function advance({ status, finalUrl, responseHeaders, responseText = '' }: Progress): void {
      if (!status) return;
      // Not every manager honours `redirect`.
      if (finalUrl && finalUrl !== url) {
        stop(new Error('The server redirected the request.'));
        return;
      }
      if (!headSent) emit({ type: 'head', status, headers: parseHeaders(responseHeaders) });
      headSent = true;
      if (responseText.length <= passedOn) return;
      emit({ type: 'chunk', text: responseText.slice(passedOn) });
      passedOn = responseText.length;
    }

    function stop(reason: unknown): void {
      reject(reason);
      request.abort();
    }

    const request = GM_xmlhttpRequest({
      url,
      method,
      headers: Object.fromEntries(headers),
      data: body,
      anonymous: true,
      redirect: 'error',
      onprogress: advance,
      onload(progress: Progress) {
        advance(progress);
        resolve();
      },
      onerror: () => reject(new Error(`The userscript could not reach ${new URL(url).origin}.`)),
    });
    signal.addEventListener('abort', () => stop(signal.reason));
  });

const gateway = new Gateway(() => POLICY, managerTransport, tellPage);
hearPage((text) => gateway.receive(text));
