import path from 'node:path';
import which from 'which';
import { displayText } from '../../../../contract/text/display-text.ts';
import { logFailure } from '../../../../system/log.ts';
import { askTool, type DarwinTools } from './darwin-tools.ts';
import type { Debugger } from './probe.ts';

export async function findLldb(tools: DarwinTools): Promise<Debugger | { obstacle: string }> {
  const chosen = process.env.HONK_DEBUGGER;
  const candidate = chosen ? path.resolve(chosen) : await lldbOfDeveloperTools(tools);
  const file = candidate && (await which(candidate, { nothrow: true }));
  if (file) return { file, asksForPassword: await asksForPassword(tools) };
  if (chosen) return { obstacle: `HONK_DEBUGGER names ${displayText(chosen)}, which is not a program` };
  return { obstacle: 'lldb is not installed (`xcode-select --install` installs it)' };
}

/** Every Mac has /usr/bin/lldb, but without the developer tools it only opens a dialog that offers them. */
async function lldbOfDeveloperTools({ xcodeSelect }: DarwinTools): Promise<string | null> {
  try {
    const { exitCode, stdout: folder } = await askTool(xcodeSelect, ['-p']);
    return exitCode === 0 && folder ? path.join(folder, 'usr/bin/lldb') : null;
  } catch (error) {
    logFailure('Could not look for the developer tools', error);
    return null;
  }
}

/** Unknown counts as yes, so that nothing unattended can bring up a prompt. */
async function asksForPassword({ devToolsSecurity }: DarwinTools): Promise<boolean> {
  try {
    const { stdout } = await askTool(devToolsSecurity, ['-status']);
    return !stdout.includes('currently enabled');
  } catch (error) {
    logFailure('Could not tell whether developer mode is on', error);
    return true;
  }
}
