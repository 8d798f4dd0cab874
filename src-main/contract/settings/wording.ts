import type { Settings } from './settings.ts';

/** Null unless auto-kill is set lower than it can act. */
export function autoKillCaveat(
  pty: Pick<Settings['pty'], 'threshold' | 'auto_kill_threshold'>,
): string | null {
  const { threshold, auto_kill_threshold: autoKill } = pty;
  if (autoKill === 0 || autoKill >= threshold) return null;
  return `Auto-kill acts only on findings, so for an agent ${autoKill} behaves as ${threshold}, the leak threshold.`;
}
