import type { NextStep } from '../../../contract/cli/envelope.ts';
import { escapeControls } from '../../../contract/text/display-text.ts';
import type { ServiceFacts } from './installed.ts';

export function remarksOnService(service: ServiceFacts | null, daemonRuns: boolean): string[] {
  if (!service) return [];
  const otherCopy =
    'The service names another copy of Honk or Node than this one. If that has moved or gone, run --install again.';
  const ofCopy = service.runs_this_copy ? [] : [otherCopy];
  return [describeState(service, daemonRuns), ...ofCopy, ...remarksOnLingering(service)];
}

export function stepsForService(service: ServiceFacts | null): NextStep[] {
  if (!mayNeedLingering(service)) return [];
  return [{ run: ['loginctl', 'enable-linger'], summary: 'Keep it running while you are logged out' }];
}

function describeState({ manager, file, pid }: ServiceFacts, daemonRuns: boolean): string {
  const where = `(${escapeControls(file)})`;
  if (!daemonRuns) {
    return `The ${manager} service is installed ${where}, but the background monitor is not running.`;
  }
  if (pid !== null) return `The background monitor runs as a ${manager} service ${where}.`;
  return `The ${manager} service is installed ${where}, but this background monitor runs apart from it.`;
}

function remarksOnLingering(service: ServiceFacts): string[] {
  if (!mayNeedLingering(service)) return [];
  const condition = service.lingering === null ? 'Unless lingering is on,' : 'Lingering is off, so';
  return [
    `${condition} systemd stops the service when you log out, and after a reboot waits for you to log in.`,
  ];
}

function mayNeedLingering(service: ServiceFacts | null): boolean {
  return service?.manager === 'systemd' && service.lingering !== true;
}
