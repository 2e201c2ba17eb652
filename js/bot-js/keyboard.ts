// Who is at the keyboard. The owner's events are trusted, and those of bot.js are synthetic.
const OVERLAY = 'snappy-brain-overlay';

/** bot.js pauses for half a second before it presses Enter. After a longer pause it has given up. */
const LONGEST_PAUSE_MS = 1500;

/** It clicks Send and records the exchange within this long of pressing Enter. */
const SENDING_MS = 300;

function isForOverlay(event: Event): boolean {
  if (event.target instanceof Element && event.target.localName === OVERLAY) return true;
  // The page may have taken the focus from a field of the overlay, which then takes the key back.
  return event.type === 'keydown' && document.querySelector(`${OVERLAY}[data-typing]`) !== null;
}

function listen(type: string, listener: (event: Event) => void, signal: AbortSignal): void {
  // A worker or Node has no keyboard.
  if (typeof document === 'object') window.addEventListener(type, listener, { capture: true, passive: true, signal });
}

/** Calls `listener` on each real click or key outside the overlay, before the page acts on it. */
export function onOwnerInput(listener: () => void, signal: AbortSignal): void {
  for (const type of ['pointerdown', 'keydown']) {
    listen(type, (event) => event.isTrusted && !isForOverlay(event) && listener(), signal);
  }
}

/** Returns a function that says whether a script is in the middle of typing a message. */
export function watchScriptTyping(signal: AbortSignal): () => boolean {
  let until = 0;
  const hear = (event: Event) => {
    if (event.isTrusted || isForOverlay(event)) return;
    if (event.type === 'input') until = performance.now() + LONGEST_PAUSE_MS;
    else if ((event as KeyboardEvent).key === 'Enter') until = Math.min(until, performance.now() + SENDING_MS);
  };
  for (const type of ['input', 'keydown']) listen(type, hear, signal);
  return () => performance.now() < until;
}
