import { createHash } from 'node:crypto';
import { describePersistence } from '../../../contract/terminals/limit.ts';
import type { Limit, LimitChange, LimitPlan, ReadyLimitPlan } from '../../../contract/terminals/limit.ts';
import { shellText } from '../../../contract/text/shell.ts';
import { behindPrompt, rootCommand, type Argv, type LimitSystem } from './commands.ts';
import { higherLimit } from './higher-limit.ts';

/** A plan, with what it takes to carry it out. */
export interface LimitOrder extends ReadyLimitPlan {
  argv: Argv;
  /** The limit that it sets or keeps. */
  max: number;
  /** What to tell a person whom no prompt can reach. */
  byHand: string;
}

/** Says what a change of the limit would run, or why it would run nothing. */
export function planLimit(
  change: LimitChange,
  limit: Limit,
  system: LimitSystem,
): LimitOrder | Exclude<LimitPlan, ReadyLimitPlan> {
  const { platform, prompter } = system;
  const higher = higherLimit(limit, platform);
  const raises = change === 'raise' || change === 'raise_and_persist';
  const isPointless = raises || (change === 'persist' && limit.pool_limit === 'mount');
  if (typeof higher !== 'number' && isPointless) {
    return { status: 'refused', limit, reason: `${higher.obstacle}.` };
  }
  if (isAlreadySo(change, limit)) {
    return { status: 'needless', limit, reason: `There is nothing to change. ${describePersistence(limit)}` };
  }
  if (raises && !system.sysctl) {
    return { status: 'unavailable', limit, reason: 'sysctl is not installed. It comes with procps.' };
  }

  const max = raises && typeof higher === 'number' ? higher : limit.system_max;
  const asRoot = rootCommand(change, max, system);
  const byHand = `run this in a terminal: ${sudoFor(limit, platform)} ${shellText(asRoot)}`;
  if (!prompter) {
    const remedy =
      platform === 'darwin' ? 'Put osascript on the PATH' : 'Install pkexec, which is part of polkit';
    const reason = `Honk cannot ask for your password. ${remedy}, or ${byHand}`;
    return { status: 'unavailable', limit, reason };
  }

  const argv = behindPrompt(asRoot, prompter, platform);
  const command = shellText(argv);
  const fingerprint = createHash('sha256').update(command).digest('hex');
  const words = explain(change, limit, max);
  return { status: 'ready', limit, change, ...words, command, fingerprint, argv, max, byHand };
}

/** On a terminal, Linux's sudo wants a new PTY for its command. Apart from that terminal it needs none. */
function sudoFor({ pool }: Limit, platform: NodeJS.Platform): string {
  // Linux never gives out the last one.
  const isFull = pool.used + 1 >= pool.max;
  return isFull && platform === 'linux' ? 'setsid --wait sudo --stdin' : 'sudo';
}

function isAlreadySo(change: LimitChange, limit: Limit): boolean {
  if (change === 'persist') return limit.persisted_max === limit.system_max;
  return change === 'unpersist' && !limit.persisted;
}

function explain(change: LimitChange, limit: Limit, max: number): Pick<ReadyLimitPlan, 'aim' | 'note'> {
  const raise = `raise the limit from ${limit.system_max} to ${max}`;
  const writes = `This writes ${limit.persist_file}, which Honk can remove again.`;
  switch (change) {
    case 'raise':
      return { aim: raise, note: 'This lasts until the next reboot. It makes room, and stops no leak.' };
    case 'raise_and_persist':
      return { aim: `${raise} and keep it after a reboot`, note: writes };
    case 'persist':
      return { aim: `keep the limit at ${max} after a reboot`, note: writes };
    case 'unpersist':
      return {
        aim: 'stop keeping the limit after a reboot',
        note: `It stays at ${max} until the next reboot.`,
      };
  }
}
