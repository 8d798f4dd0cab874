import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Duplex } from 'node:stream';

/** The shell stands in for Claude Code: it marks a job as that does, puts it in the background, and quits. */
const QUITTING_AGENT = 'CLAUDE_CODE_SESSION_ID=demo-$$ CLAUDE_PID=$$ "$@" &';

/** Leaves a dev server running in a new folder, until this process ends. */
export async function leaveServer(folder: string, onEnd: () => void): Promise<number> {
  mkdirSync(folder);
  const server = [process.execPath, path.join(import.meta.dirname, 'dev-server')];
  const agent = spawn('/bin/sh', ['-c', QUITTING_AGENT, 'sh', ...server], {
    cwd: folder,
    detached: true,
    // With the marks of a real agent that runs the demo, it would be that agent's.
    env: {},
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const lifeline = agent.stdio[3] as Duplex;
  const [port] = await Promise.race([once(lifeline, 'data'), once(lifeline, 'end')]);
  if (!port) throw new Error('The sample dev server did not start.');
  lifeline.on('close', onEnd);
  return Number(port);
}
