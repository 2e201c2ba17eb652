// Only passes messages on. The policy is in the main process, which no page can reach.
import { ipcRenderer } from 'electron';
import { hearPage, tellPage } from '../protocol.ts';
import { CHANNEL } from './channel.ts';

hearPage((text) => ipcRenderer.send(CHANNEL, text));
ipcRenderer.on(CHANNEL, (_, text) => tellPage(text));
