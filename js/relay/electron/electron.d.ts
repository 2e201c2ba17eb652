// The little of Electron that the relay uses, so that building it does not need Electron's binary.
declare module 'electron' {
  export const ipcRenderer: {
    send(channel: string, text: string): void;
    on(channel: string, listener: (event: unknown, text: string) => void): void;
  };

  export interface WebContents {
    readonly mainFrame: { origin: string };
    ipc: { on(channel: string, listener: (event: { senderFrame: unknown }, text: unknown) => void): void };
    on(event: 'did-navigate' | 'destroyed', listener: () => void): void;
    send(channel: string, text: string): void;
  }
}
