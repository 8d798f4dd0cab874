import { displayText } from '../../contract/text/display-text.ts';
import { AGENTS } from '../../core/processes/program-rules.ts';
import { readProtectList } from '../../core/processes/protect-list.ts';
import { createScanner } from '../../core/processes/scanner.ts';
import { loadAccessProbe, whyPortIsClosed } from '../../features/terminals/release/access/access.ts';
import { howToWaivePassword } from '../../features/terminals/release/access/password-waiver.ts';
import { loadSettings } from '../../settings/load.ts';

/** One line of `honk doctor`. */
export interface Check {
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  remedy?: string;
}

export async function checkDebugger(): Promise<Check> {
  const found = await (await loadAccessProbe()).findDebugger();
  if ('obstacle' in found) {
    return { status: 'warning', detail: `Honk cannot free terminals with one, since ${found.obstacle}` };
  }
  const detail = `Honk can free terminals with ${displayText(found.file)}`;
  if (!found.asksForPassword) return { status: 'ok', detail };
  if (found.needsCapability) {
    return {
      status: 'ok',
      detail: `${detail}, but only with your password (Yama is on), so not by itself or for an agent.`,
    };
  }
  return {
    status: 'warning',
    detail: `${detail}, but macOS asks for a password first, so it cannot do so by itself`,
    remedy: `To stop it asking, ${howToWaivePassword(found)}`,
  };
}

export async function checkInspector(): Promise<Check> {
  const obstacle = await whyPortIsClosed(await loadAccessProbe());
  if (obstacle) {
    return { status: 'warning', detail: `Honk cannot free terminals through Node’s, since ${obstacle}` };
  }
  const agents = Object.entries(AGENTS).flatMap(([name, { isPlainNode }]) => (isPlainNode ? [name] : []));
  return {
    status: 'ok',
    detail: `Honk can free terminals through Node’s for ${agents.join(' and ')}, when you choose it`,
  };
}

export async function checkAutoRelease(): Promise<Check> {
  const listed = loadSettings().settings.pty.auto_release;
  if (listed.length === 0) return { status: 'ok', detail: 'off' };
  const detail = `for ${displayText(listed.join(', '))}`;
  const found = await (await loadAccessProbe()).findDebugger();
  if ('obstacle' in found || found.asksForPassword) {
    return { status: 'warning', detail: `${detail}, but it cannot act until a debugger may attach unasked` };
  }

  const { tree, label } = await (await createScanner()).scan();
  const known = Object.keys(AGENTS).map((name) => label({ executable: null, argv: [name] }));
  const programs = [...known, ...tree.all.map(label)];
  const idle = readProtectList(listed).filter(
    ({ covers }) => !programs.some((each) => covers({ folder: null }, each)),
  );
  if (idle.length === 0) return { status: 'ok', detail };
  const entries = displayText(idle.map(({ text }) => `"${text}"`).join(', '));
  return {
    status: 'warning',
    detail: `${detail}; no known agent, and nothing that is running, matches ${entries}`,
    remedy: 'Use the name that `honk watchdog pty show` gives the program.',
  };
}
