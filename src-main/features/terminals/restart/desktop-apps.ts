import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { promisify } from 'node:util';

/** Both programs only pass a message on. */
const TIME_LIMIT_MS = 10_000;

/** By PID, since telling an app by name would launch it if it had gone. It does not wait for the answer. */
const QUIT_SCRIPT = `function run([pid]) {
  ObjC.import('AppKit');
  const app = $.NSRunningApplication.runningApplicationWithProcessIdentifier(Number(pid));
  return !app.isNil() && app.terminate;
}`;

/** Sends what ⌘Q does. Returns whether the request got there. */
export async function askToQuit(pid: number): Promise<boolean> {
  const answer = await run('osascript', ['-l', 'JavaScript', '-e', QUIT_SCRIPT, String(pid)]);
  return answer.trim() === 'true';
}

export async function reopen(bundle: string): Promise<void> {
  await run('open', [bundle]);
}

async function run(program: string, args: string[]): Promise<string> {
  // `open` hands its environment to the app, and ELECTRON_RUN_AS_NODE would keep an Electron app from starting.
  const env = { PATH: process.env.PATH, HOME: homedir() };
  const { stdout } = await promisify(execFile)(program, args, { env, timeout: TIME_LIMIT_MS });
  return stdout;
}
