import type { LoadedSettings } from '../../contract/settings/settings.ts';
import type { TaggedIn } from '../../contract/text/phrasebook.ts';
import { hidesPtys, type ObservedProcess } from './observation.ts';
import type { ProcessTree } from './process-tree.ts';
import type { Labeller } from './programs.ts';
import type { ProtectEntry } from './protect-list.ts';

/** Who is asking, and under which settings. */
export interface Policy extends LoadedSettings {
  self: { pid: number; uid: number; home: string };
  protectList: ProtectEntry[];
  /** Of `leftovers.keep`. */
  keepList: ProtectEntry[];
  /** When set, only processes working under this folder may be ended. */
  scope: string | null;
}

/** These belong to the kernel and the system. macOS starts again from here when its PIDs wrap. */
export const LOWEST_ENDABLE_PID = 100;

/** Why a process is never touched, in words that follow "since". */
export const PROTECTIONS = {
  partOfHonk: () => 'it is part of Honk',
  runsHonk: () => 'Honk is running inside it',
  systemPid: () => `its PID is below ${LOWEST_ENDABLE_PID}`,
  root: () => 'it belongs to root (see safety.allow_root)',
  listed: ({ entry }: { entry: string }) =>
    `it matches "${entry}" in your Never end setting (safety.protect)`,
  settingsBroken: () => 'the settings file is broken, so safety.protect is unknown',
  filesUnread: () => 'the system gave no answer about its open files in time',
  programUnread: () =>
    'the system gave no answer about its program or folder, so it may match safety.protect',
  outOfScope: () => 'it works outside the folder in HONK_SCOPE',
};
export type Protection = TaggedIn<typeof PROTECTIONS>;

/**
 * The worst that a remedy does to a process. Honk may run inside one that it only `alters`, and
 * `safety.protect` is no reason to withhold one that does `none`.
 */
export type Harm = 'ends' | 'alters' | 'none';

/** Null for a process that has none against this harm. */
export type ProtectionOf = (subject: ObservedProcess, harm?: Harm) => Protection | null;

export function createProtection(tree: ProcessTree, label: Labeller, policy: Policy): ProtectionOf {
  const { settings, problem, scope } = policy;
  const self = tree.get(policy.self.pid);
  const ancestors = new Set(self && tree.ancestors(self));

  return (subject, harm = 'ends') => {
    const entry = policy.protectList.find((each) => each.covers(subject, label(subject)));
    if (subject.pid === policy.self.pid || isPartOfHonk(subject, tree, label)) return { kind: 'partOfHonk' };
    if (ancestors.has(subject) && harm === 'ends') return { kind: 'runsHonk' };
    if (subject.pid < LOWEST_ENDABLE_PID) return { kind: 'systemPid' };
    if (subject.uid === 0 && !settings.safety.allow_root) return { kind: 'root' };
    if (entry && harm !== 'none') return { kind: 'listed', facts: { entry: entry.text } };
    if (problem && harm !== 'none') return { kind: 'settingsBroken' };
    if (hidesPtys(subject) && harm !== 'none') return { kind: 'filesUnread' };
    if (subject.hasStalled && policy.protectList.length > 0 && harm !== 'none') {
      return { kind: 'programUnread' };
    }
    if (scope && !isWithin(scope, subject.folder)) return { kind: 'outOfScope' };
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
