import { escapeControls } from '../../../../contract/text/display-text.ts';
import { letMonitorsComeBack, type RoleStatus } from '../../../../core/monitor/control.ts';
import type { Overrides } from '../../../../settings/load.ts';
import { flagWords } from '../../../daemon/by-hand.ts';
import { platformManager, readServiceFile } from '../../../daemon/service/installed.ts';
import { describeJob } from '../../../daemon/service/job.ts';
import type { ServiceManager } from '../../../daemon/service/manager.ts';
import { installService, uninstallService } from '../../../daemon/service/setup.ts';
import { CommandError, EXIT, ptyStep, type CommandResult } from '../../command-result.ts';
import { status } from './status.ts';

const WITHOUT_MANAGER = [
  ptyStep('Watch until the next reboot', 'daemon', '--start'),
  ptyStep('Or have your own process manager run', 'daemon', '--foreground'),
];

export async function install(overrides: Overrides, isPlan: boolean): Promise<CommandResult> {
  const manager = platformManager();
  const text = manager.render(describeJob(overrides));
  const isUpdate = holdsOurFile(manager);
  if (isPlan) return planInstall(manager, text, overrides);

  const obstacle = await manager.obstacle();
  if (obstacle) {
    const message = `${obstacle}. Nothing was installed.`;
    throw new CommandError(EXIT.prerequisite, 'no_service_manager', message, WITHOUT_MANAGER);
  }
  await letMonitorsComeBack();
  const replaced = await installService(manager, text);
  const result = await status({
    opening: isUpdate ? 'Installed the service afresh.' : 'Installed the service.',
    notes: replaced ? [describeTakeover(replaced, overrides)] : [],
  });
  return { ...result, code: 'installed', changed: true };
}

export async function uninstall(isPlan: boolean): Promise<CommandResult> {
  const manager = platformManager();
  if (!holdsOurFile(manager)) {
    return { ...(await status({ opening: 'No service is installed.', next: [] })), code: 'not_installed' };
  }
  if (isPlan) {
    const summary = `Would stop the ${manager.name} service, and remove ${escapeControls(manager.file)}.`;
    return { code: 'planned', summary, facts: { plan: { manager: manager.name, file: manager.file } } };
  }

  const obstacle = await manager.obstacle();
  if (obstacle) {
    const advice = `Try again from an ordinary login, or delete ${escapeControls(manager.file)}`;
    throw new CommandError(EXIT.prerequisite, 'no_service_manager', `${obstacle}. ${advice}`);
  }
  await uninstallService(manager);
  const result = await status({ opening: 'Removed the service.', next: [] });
  return { ...result, code: 'uninstalled', changed: true };
}

/** Throws for someone else's file of the same name, which is neither replaced nor removed. */
function holdsOurFile(manager: ServiceManager): boolean {
  const text = readServiceFile(manager);
  if (text === null) return false;
  if (manager.read(text)) return true;
  throw new Error(`Honk did not write ${manager.file}, and leaves it alone. Move it away, and try again.`);
}

function planInstall({ name, file }: ServiceManager, text: string, overrides: Overrides): CommandResult {
  const summary = `Would write this to ${escapeControls(file)}, and have ${name} run it now and at every login.`;
  return {
    code: 'planned',
    summary,
    facts: { plan: { manager: name, file, text } },
    next: [ptyStep('Carry out this plan', 'daemon', '--install', ...flagWords(overrides))],
    render(page) {
      page.text(page.style.bold(summary));
      // Unwrapped, so that it can be copied.
      process.stdout.write(`\n${text}`);
    },
  };
}

function describeTakeover(replaced: RoleStatus, overrides: Overrides): string {
  const takeover = `It took over from a background monitor that was started by hand (PID ${replaced.pid})`;
  const oldFlags = flagWords(replaced.flags).join(' ');
  const hasDropped = oldFlags !== '' && oldFlags !== flagWords(overrides).join(' ');
  return hasDropped ? `${takeover}, but not its flags (${oldFlags}).` : `${takeover}.`;
}
