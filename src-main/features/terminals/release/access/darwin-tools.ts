import { runWithin } from '../../../../system/run-within.ts';

// Absolute, since an app started from Finder has almost no PATH. None is a shim that offers to install anything.
export const MACOS_TOOLS = {
  xcodeSelect: '/usr/bin/xcode-select',
  devToolsSecurity: '/usr/sbin/DevToolsSecurity',
  id: '/usr/bin/id',
  codesign: '/usr/bin/codesign',
  csrutil: '/usr/bin/csrutil',
  lsof: '/usr/sbin/lsof',
};
export type DarwinTools = typeof MACOS_TOOLS;

/** Far longer than any of them takes, so it is stuck, as on a dead network mount. */
const TIME_LIMIT_MS = 10_000;

interface Answer {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** These tools answer with their exit code too, so this rejects only when one did not run to its end. */
export async function askTool(tool: string, args: string[]): Promise<Answer> {
  const terms = { limitMs: TIME_LIMIT_MS, env: { ...process.env, LC_ALL: 'C' } };
  const { exitCode, stdout, stderr } = await runWithin(tool, args, terms);
  if (exitCode === null) throw new Error(`${tool} gave no exit code.`);
  return { exitCode, stdout: stdout.trimEnd(), stderr: stderr.trimEnd() };
}

export function toolFailure(name: string, { exitCode, stderr }: Answer): Error {
  return new Error(`${name} exited with ${exitCode}: ${stderr || 'it gave no reason'}`);
}
