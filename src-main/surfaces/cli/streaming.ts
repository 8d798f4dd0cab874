/** Resolves when a streaming command should wind up: on SIGINT, SIGTERM, or when its reader has gone. */
export function interruption(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve());
    process.stdout.once('error', () => resolve());
  });
}

export function clockTime(timestamp: string): string {
  return new Date(timestamp).toTimeString().slice(0, 'hh:mm:ss'.length);
}
