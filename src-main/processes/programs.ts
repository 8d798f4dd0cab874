import { homedir } from 'node:os';
import picomatch from 'picomatch';
import type { ProgramKind } from '../contract/leaks/usage.ts';
import type { Settings } from '../contract/settings/settings.ts';
import { rememberBy } from '../system/remember.ts';
import { baseName, readInvocation, type Invocation } from './invocation.ts';
import type { ObservedProcess } from './observation.ts';
import { AGENTS, HONK, HOSTS } from './program-rules.ts';

export interface Program {
  name: string;
  kind: ProgramKind;
  isHonk: boolean;
  /** The pattern of `safety.protect` that it matches. */
  protectedBy: string | null;
}

export type Labeller = (subject: Pick<ObservedProcess, 'executable' | 'argv'>) => Program;
type Matcher = (names: string[]) => boolean;

const matchesHonk = matcher(HONK);
const matchesHost = matcher(HOSTS);
const knownAgents = Object.entries(AGENTS).map(([name, patterns]) => ({ name, matches: matcher(patterns) }));

let latest: { patterns: string; label: Labeller } | undefined;

/** A labeller that keeps its answers from scan to scan, until the patterns change. */
export function labellerFor(settings: Settings): Labeller {
  const patterns = JSON.stringify([settings.programs, settings.safety.protect]);
  if (latest?.patterns !== patterns) {
    latest = { patterns, label: rememberBy(({ argv }) => argv, createLabeller(settings)) };
  }
  return latest.label;
}

/** Labels a process by what it runs. Other arguments and other folders never count. */
export function createLabeller({ programs, safety }: Settings): Labeller {
  const matchesExtraHost = matcher(programs.hosts);
  const matchesExtraAgent = matcher(programs.agents);
  // Here `*` crosses folders too: protecting too much is the harmless mistake.
  const protections = safety.protect.map((pattern) => ({
    pattern,
    matches: matcher([pattern], { bash: true }),
  }));

  return (subject) => {
    const invocation = readInvocation(subject);
    const files = [invocation.script, invocation.argv0, invocation.executable].filter(
      (file) => file !== null,
    );
    const names = files.flatMap(namesOf);
    const namesAndFiles = [...names, ...files];

    const isHonk = matchesHonk(names);
    const isHost = isHonk || matchesHost(names) || matchesExtraHost(namesAndFiles);
    const agent = isHost ? undefined : knownAgents.find(({ matches }) => matches(names));
    const name = agent?.name ?? ownName(invocation);
    const kindUnlessHost = agent || matchesExtraAgent(namesAndFiles) ? 'agent' : 'other';
    return {
      name,
      kind: isHost ? 'host' : kindUnlessHost,
      isHonk,
      protectedBy: protections.find(({ matches }) => matches([name, ...namesAndFiles]))?.pattern ?? null,
    };
  };
}

function namesOf(file: string): string[] {
  const folders = file.split('/');
  const bundles = folders.filter(
    (folder, index) => folder.endsWith('.app') && folders[index + 1] === 'Contents',
  );
  return [baseName(file), ...bundles, packageName(file) ?? ''].filter(Boolean);
}

function packageName(file: string): string | undefined {
  return [...file.matchAll(/\bnode_modules\/((?:@[^/]+\/)?[^./][^/]*)(?=\/)/g)].at(-1)?.[1];
}

export function ownName({ script, argv0, executable }: Invocation): string {
  return (script && packageName(script)) || baseName(script ?? argv0 ?? executable) || 'unknown';
}

export function matcher(patterns: string[], options: picomatch.PicomatchOptions = {}): Matcher {
  if (patterns.length === 0) return () => false;
  // People paste names such as "Code Helper (Plugin)", whose brackets are not a group.
  const globs = patterns.map((pattern) => pattern.replace(/^~(?=\/)/, homedir).replace(/[()]/g, '[$&]'));
  const matches = picomatch(globs, { nocase: true, dot: true, nonegate: true, ...options });
  return (names) => names.some((name) => matches(name));
}
