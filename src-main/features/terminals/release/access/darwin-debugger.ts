import path from 'node:path';
import which from 'which';
import { displayText } from '../../../../contract/text/display-text.ts';
import { ifPossible } from '../../../../system/log.ts';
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
  const answer = await ifPossible('look for the developer tools', () => askTool(xcodeSelect, ['-p']));
  return answer?.exitCode === 0 && answer.stdout ? path.join(answer.stdout, 'usr/bin/lldb') : null;
}

/** Unknown counts as yes, so that nothing unattended can bring up a prompt. */
async function asksForPassword({ devToolsSecurity }: DarwinTools): Promise<boolean> {
  const answer = await ifPossible('tell whether developer mode is on', () =>
    askTool(devToolsSecurity, ['-status']),
  );
  return !answer?.stdout.includes('currently enabled');
}
