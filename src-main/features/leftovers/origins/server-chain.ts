import { isShell } from '../../../core/processes/invocation.ts';
import type { ObservedProcess } from '../../../core/processes/observation.ts';
import type { Scan } from '../../../core/processes/scan.ts';
import type { Agent } from './agents.ts';

/** Programs that start a server, and then only wait for it. */
const LAUNCHERS = new Set('npm npx pnpm pnpx yarn corepack bunx tsx uv uvx pipx poetry go mise'.split(' '));
/** Time for a launcher to install its package. What starts later was asked for, and is work. */
const START_SECS = 30;

/**
 * Whether it is the server that the agent started, or a launcher on the way to it. A job that the server runs
 * inherits its input, so that alone does not tell them apart.
 */
export function isOnServerChain({ tree, label }: Scan, { family }: Agent, subject: ObservedProcess): boolean {
  const ancestors = tree.ancestors(subject);
  const agentAt = ancestors.findIndex((each) => family.includes(each));
  if (agentAt < 0) return false;
  const between = ancestors.slice(0, agentAt);
  const first = between.at(-1) ?? subject;
  const isLauncher = (each: ObservedProcess): boolean => isShell(each) || LAUNCHERS.has(label(each).name);
  return between.every(isLauncher) && first.ageSecs - subject.ageSecs <= START_SECS;
}
