/** The IPC channel between the preload and the main process, in both directions. */
export const CHANNEL = 'snappy-brain-relay';
