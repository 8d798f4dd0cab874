import path from 'node:path';
import type { LoadedSettings } from '../contract/settings/settings.ts';
import type { HostedPtys } from '../processes/hosted-ptys.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import type { ProcessTree } from '../processes/process-tree.ts';
import type { Labeller } from '../processes/programs.ts';

const LOWEST_ENDABLE_PID = 100;

/** Who is asking, and under which settings. */
export interface Context extends LoadedSettings {
  self: { pid: number; uid: number };
  /** When set, only processes working under this folder may be ended. */
  scope: string | null;
  hosted?: HostedPtys | null;
}

/** Says why a process may never be ended, or null when it may be. */
export type Protection = (subject: ObservedProcess) => string | null;

export function createProtection(tree: ProcessTree, label: Labeller, context: Context): Protection {
  const { settings, problem, scope } = context;
  const self = tree.get(context.self.pid);
  const ancestors = new Set(self && tree.ancestors(self));

  // Electron's helpers run the app's executable, but not its script.
  const isHonk = (subject: ObservedProcess): boolean =>
    subject.pid === context.self.pid ||
    label(subject).isHonk ||
    (subject.argv.some((argument) => argument.startsWith('--type=')) &&
      tree
        .ancestors(subject)
        .some((above) => above.executable === subject.executable && label(above).isHonk));

  return (subject) => {
    const { protectedBy } = label(subject);
    if (isHonk(subject)) return 'it is part of Honk';
    if (ancestors.has(subject)) return 'Honk is running inside it';
    if (subject.pid < LOWEST_ENDABLE_PID) return `its PID is below ${LOWEST_ENDABLE_PID}`;
    if (subject.uid === 0 && !settings.safety.allow_root) return 'it belongs to root (see safety.allow_root)';
    if (protectedBy) return `it matches "${protectedBy}" in safety.protect`;
    if (problem) return 'the settings file is broken, so safety.protect is unknown';
    if (scope && !isWithin(scope, subject.folder)) return 'it works outside the folder in HONK_SCOPE';
    return null;
  };
}

export function isWithin(scope: string, folder: string | null): boolean {
  return folder !== null && path.join(folder, '/').startsWith(path.join(scope, '/'));
}
