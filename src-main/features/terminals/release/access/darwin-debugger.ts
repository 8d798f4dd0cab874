import { userInfo } from 'node:os';
import path from 'node:path';
import which from 'which';
import { displayText } from '../../../../contract/text/display-text.ts';
import { ifPossible } from '../../../../system/log.ts';
import { askTool, toolFailure, type DarwinTools } from './darwin-tools.ts';
import type { Debugger } from './probe.ts';

/** Developer mode waives the password only for their members. */
const DEBUGGING_GROUPS = ['admin', '_developer'];

export async function findLldb(tools: DarwinTools): Promise<Debugger | { obstacle: string }> {
  const chosen = process.env.HONK_DEBUGGER;
  const candidate = chosen ? path.resolve(chosen) : await lldbOfDeveloperTools(tools);
  const file = candidate && (await which(candidate, { nothrow: true }));
  if (file) return { file, ...(await passwordNeeds(tools)) };
  if (chosen) return { obstacle: `HONK_DEBUGGER names ${displayText(chosen)}, which is not a program` };
  return { obstacle: 'lldb is not installed (`xcode-select --install` installs it)' };
}

/** Every Mac has /usr/bin/lldb, but without the developer tools it only opens a dialog that offers them. */
async function lldbOfDeveloperTools({ xcodeSelect }: DarwinTools): Promise<string | null> {
  const answer = await ifPossible('look for the developer tools', () => askTool(xcodeSelect, ['-p']));
  return answer?.exitCode === 0 && answer.stdout ? path.join(answer.stdout, 'usr/bin/lldb') : null;
}

/** Unknown counts as yes, so that nothing unattended can bring up a prompt. */
async function passwordNeeds(tools: DarwinTools): Promise<Omit<Debugger, 'file'>> {
  const isInDeveloperMode = await readDeveloperMode(tools);
  const groups = await readGroups(tools);
  if (!groups) return { asksForPassword: true };
  const isMember = DEBUGGING_GROUPS.some((group) => groups.includes(group));
  return isMember ? { asksForPassword: !isInDeveloperMode } : { asksForPassword: true, lacksGroup: true };
}

async function readDeveloperMode({ devToolsSecurity }: DarwinTools): Promise<boolean> {
  const answer = await ifPossible('tell whether developer mode is on', () =>
    askTool(devToolsSecurity, ['-status']),
  );
  return answer?.stdout.includes('currently enabled') === true;
}

/** Not from `process.getgroups`, which has only the first 16, and none that was joined since the login. */
async function readGroups({ id }: DarwinTools): Promise<string[] | undefined> {
  return ifPossible('tell which groups you are in', async () => {
    const answer = await askTool(id, ['-Gn', userInfo().username]);
    if (answer.exitCode !== 0) throw toolFailure('id', answer);
    return answer.stdout.split(' ');
  });
}
