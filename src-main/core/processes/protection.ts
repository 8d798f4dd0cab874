import { hidesPtys, type ObservedProcess } from './observation.ts';
import type { Policy } from './policy.ts';
import type { ProcessTree } from './process-tree.ts';
import type { Labeller } from './programs.ts';

/** These belong to the kernel and the system. macOS starts again from here when its PIDs wrap. */
export const LOWEST_ENDABLE_PID = 100;

export const RUNS_INSIDE = 'Honk is running inside it';
export const SETTINGS_UNKNOWN = 'the settings file is broken, so safety.protect is unknown';

/**
 * The worst that a remedy does to a process. Honk may run inside one that it only `alters`, and
 * `safety.protect` is no reason to withhold one that does `none`.
 */
export type Harm = 'ends' | 'alters' | 'none';

/** Says why a process is to be left alone, or null. */
export type Protection = (subject: ObservedProcess, harm?: Harm) => string | null;

export function createProtection(tree: ProcessTree, label: Labeller, policy: Policy): Protection {
  const { settings, problem, scope } = policy;
  const self = tree.get(policy.self.pid);
  const ancestors = new Set(self && tree.ancestors(self));

  return (subject, harm = 'ends') => {
    const entry = policy.protectList.find((each) => each.covers(subject, label(subject)));
    if (subject.pid === policy.self.pid || isPartOfHonk(subject, tree, label)) return 'it is part of Honk';
    if (ancestors.has(subject) && harm === 'ends') return RUNS_INSIDE;
    if (subject.pid < LOWEST_ENDABLE_PID) return `its PID is below ${LOWEST_ENDABLE_PID}`;
    if (subject.uid === 0 && !settings.safety.allow_root) return 'it belongs to root (see safety.allow_root)';
    if (entry && harm !== 'none') return `it matches "${entry.text}" in safety.protect`;
    if (problem && harm !== 'none') return SETTINGS_UNKNOWN;
    if (hidesPtys(subject) && harm !== 'none') {
      return 'the system gave no answer about its open files in time';
    }
    if (subject.hasStalled && policy.protectList.length > 0 && harm !== 'none') {
      return 'the system gave no answer about its program or folder, so it may match safety.protect';
    }
    if (scope && !isWithin(scope, subject.folder)) return 'it works outside the folder in HONK_SCOPE';
    return null;
  };
}

export function isPartOfHonk(subject: ObservedProcess, tree: ProcessTree, label: Labeller): boolean {
  if (label(subject).isHonk) return true;
  // Electron's helpers run the app's executable, but not its script.
  const isHelper = subject.argv.some((argument) => argument.startsWith('--type='));
  const isItsApp = (above: ObservedProcess): boolean =>
    above.executable === subject.executable && label(above).isHonk;
  return isHelper && tree.ancestors(subject).some(isItsApp);
}

/** Both paths are absolute and normal, as the kernel gives them. */
export function isWithin(scope: string, folder: string | null): boolean {
  if (folder === null) return false;
  return scope === '/' || folder === scope || folder.startsWith(`${scope}/`);
}
