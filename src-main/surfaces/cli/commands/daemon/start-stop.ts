import { errorMessage } from '../../../../contract/text/display-text.ts';
import { ask, letMonitorsComeBack } from '../../../../core/monitor/control.ts';
import type { Overrides } from '../../../../settings/load.ts';
import { flagWords, startByHand, stopDaemon } from '../../../daemon/by-hand.ts';
import { installedService } from '../../../daemon/service/installed.ts';
import type { ServiceManager } from '../../../daemon/service/manager.ts';
import { startService } from '../../../daemon/service/setup.ts';
import { ptyStep, type CommandResult } from '../../command-result.ts';
import { status } from './status.ts';

interface Start {
  changed: boolean;
  notes: string[];
}

export async function start(overrides: Overrides): Promise<CommandResult> {
  const service = installedService();
  const { changed, notes } = service
    ? await startWithService(service, overrides)
    : { changed: (await startByHand(overrides)) === 'started', notes: [] };
  const opening = changed ? 'Started.' : 'The background monitor was running already, and keeps its flags.';
  const next = [ptyStep('Check on it', 'daemon', '--status'), ptyStep('See what it sees', 'observer')];
  const result = await status({ opening, notes, next });
  return { ...result, code: changed ? 'started' : 'already_running', changed };
}

/** Through the service where that can be done. Otherwise by hand, since watching matters more than how. */
async function startWithService(service: ServiceManager, overrides: Overrides): Promise<Start> {
  await letMonitorsComeBack();
  if (await ask('daemon', 'status')) return { changed: false, notes: [] };

  let note =
    'The service has flags of its own, so these last only until the background monitor stops. --install keeps them.';
  if (flagWords(overrides).length === 0) {
    try {
      await startService(service);
      return { changed: true, notes: [] };
    } catch (error) {
      note = `The service did not start, so its flags are not in force: ${errorMessage(error)}`;
    }
  }
  const changed = (await startByHand(overrides)) === 'started';
  return { changed, notes: changed ? [note] : [] };
}

export async function stop(): Promise<CommandResult> {
  await letMonitorsComeBack();
  const changed = await stopDaemon();
  const service = installedService();
  const notes = service ? await keepStopped(service) : [];
  const opening = changed ? 'Stopped the background monitor.' : 'The background monitor was not running.';
  const result = await status({ opening, notes, next: [] });
  return { ...result, code: changed ? 'stopped' : 'not_running', changed };
}

/** A daemon that failed a moment ago has no socket to be stopped through, and is about to be started again. */
async function keepStopped(service: ServiceManager): Promise<string[]> {
  try {
    await service.stop();
    const login = (await service.lingers()) ? 'the next reboot' : 'you next log in afresh';
    return [`It stays stopped until --start, or until ${login}. --uninstall stops it for good.`];
  } catch (error) {
    return [`${service.name} could not be told, and may start it again: ${errorMessage(error)}`];
  }
}

export async function showStatus(): Promise<CommandResult> {
  await letMonitorsComeBack();
  return status();
}
