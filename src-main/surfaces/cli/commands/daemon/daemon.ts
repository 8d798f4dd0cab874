import { errorMessage } from '../../../../contract/text/display-text.ts';
import type { Overrides } from '../../../../settings/load.ts';
import { loadBuiltScript } from '../../../../system/installation.ts';
import { CommandError, EXIT, usageError, type CommandResult } from '../../command-result.ts';

interface Flags {
  start?: boolean;
  stop?: boolean;
  status?: boolean;
  install?: boolean;
  uninstall?: boolean;
  foreground?: boolean;
  plan?: boolean;
  scanInterval?: number;
  autoKillThreshold?: number;
}

/** Each action is loaded on use, since `--foreground` keeps in memory all day whatever this has loaded. */
export async function run(flags: Flags): Promise<CommandResult | number> {
  checkFlags(flags);
  const overrides = { scan_interval_secs: flags.scanInterval, auto_kill_threshold: flags.autoKillThreshold };
  if (flags.foreground) return runInForeground(overrides).catch(couldNotBe('background monitor', 'started'));

  if (flags.install || flags.uninstall) {
    const { install, uninstall } = await import('./service.ts');
    const isPlan = flags.plan ?? false;
    if (flags.install) return install(overrides, isPlan).catch(couldNotBe('service', 'installed'));
    return uninstall(isPlan).catch(couldNotBe('service', 'removed'));
  }

  const { start, stop, showStatus } = await import('./start-stop.ts');
  if (flags.start) return start(overrides).catch(couldNotBe('background monitor', 'started'));
  if (flags.stop) return stop().catch(couldNotBe('background monitor', 'stopped'));
  return showStatus().catch(couldNotBe('background monitor', 'reached'));
}

/** This process becomes the daemon. */
async function runInForeground(overrides: Overrides): Promise<CommandResult | number> {
  const daemon = loadBuiltScript<typeof import('../../../daemon/main.ts')>('honk-daemon.js');
  if ((await daemon.startInForeground(overrides)) === 'started') return 0;
  // Not a failure, or a service manager would try again and again, and so undo a later `--stop`.
  return {
    code: 'already_running',
    summary: 'The background monitor was running already, and keeps its flags.',
  };
}

function checkFlags(flags: Flags): void {
  const startsDaemon = flags.start || flags.install || flags.foreground;
  if (!startsDaemon && !flags.stop && !flags.status && !flags.uninstall) {
    throw usageError('choose one of --start, --stop, --status, --install, --uninstall and --foreground');
  }
  if (!startsDaemon && (flags.scanInterval ?? flags.autoKillThreshold) !== undefined) {
    throw usageError('--scan-interval and --auto-kill-threshold go with --start, --install or --foreground');
  }
  if (flags.plan && !flags.install && !flags.uninstall) {
    throw usageError('--plan goes with --install or --uninstall');
  }
}

function couldNotBe(subject: string, verb: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof CommandError) throw error;
    const message = `The ${subject} could not be ${verb}: ${errorMessage(error)}`;
    throw new CommandError(EXIT.system, 'failed', message);
  };
}
