import type { Debugger } from './probe.ts';

const DEVELOPER_MODE = 'sudo DevToolsSecurity -enable';

/** What stops macOS asking for a password before each attach. It can follow "to stop that,". */
export function howToWaivePassword({ lacksGroup }: Debugger): string {
  if (!lacksGroup) return `run: ${DEVELOPER_MODE}`;
  return `have an administrator add you to the group _developer, and run: ${DEVELOPER_MODE}`;
}
