import type { ProgramKind } from '../../contract/processes/process.ts';
import type { Settings } from '../../contract/settings/settings.ts';
import { shellText } from '../../contract/text/shell.ts';
import { rememberBy } from '../../system/remember.ts';
import { baseName, isPlainName, readInvocation, type Invocation } from './invocation.ts';
import type { ObservedProcess } from './observation.ts';
import { matcher, ruleMatcher } from './patterns.ts';
import {
  AGENTS,
  HONK,
  HOSTS,
  INTERPRETER_BUNDLES,
  SELF_TEST_LEAKER,
  SELF_TEST_SERVER,
  USUAL_JOB_WORDS,
} from './program-rules.ts';

export interface Program {
  name: string;
  kind: ProgramKind;
  isHonk: boolean;
  /** The outermost bundle that it runs from, such as `Claude.app`. */
  desktopApp: string | null;
  /** The arguments with which it does one job and then exits. */
  jobWords: string[];
  /** The command that takes up its latest conversation, where that is known. */
  resume: string | null;
  /** It is an agent that leaves SIGUSR1 to Node, and Node is what runs it. */
  isPlainNode: boolean;
  /** Every name and file that a pattern may know it by. */
  aliases: string[];
}

export type Labeller = (subject: Pick<ObservedProcess, 'executable' | 'argv'>) => Program;

/** Some systems put the major version in its name. */
const NODE = /^node(js)?-?\d*$/;

/** How the self-test sees its leaker, which runs on Honk's own runtime. To every other Honk it is part of Honk. */
const LEAKER_UNDER_TEST: Program = {
  name: SELF_TEST_LEAKER,
  kind: 'agent',
  isHonk: false,
  desktopApp: null,
  jobWords: [],
  resume: null,
  isPlainNode: true,
  aliases: [SELF_TEST_LEAKER],
};

/** The same for its leftover, since a tree that holds a part of Honk is none. */
const SERVER_UNDER_TEST: Program = {
  ...LEAKER_UNDER_TEST,
  name: SELF_TEST_SERVER,
  kind: 'other',
  isPlainNode: false,
  aliases: [SELF_TEST_SERVER],
};

const matchesHonk = ruleMatcher(HONK);
const matchesHost = ruleMatcher(HOSTS);
const knownAgents = Object.entries(AGENTS).map(([name, rule]) => ({
  ...rule,
  name,
  resume: shellText([rule.preset.program, ...rule.preset.resume]),
  matches: ruleMatcher(rule.names),
}));

let latest: { patterns: string; label: Labeller } | undefined;

/** A labeller that keeps its answers from scan to scan, until the patterns change. */
export function labellerFor(settings: Settings): Labeller {
  const patterns = JSON.stringify(settings.programs);
  if (latest?.patterns !== patterns) {
    latest = { patterns, label: rememberBy(({ argv }) => argv, createLabeller(settings)) };
  }
  return latest.label;
}

/** Labels a process by what it runs. Other arguments and other folders never count. */
export function createLabeller({ programs }: Settings): Labeller {
  const matchesExtraHost = matcher(programs.hosts);
  const matchesExtraAgent = matcher(programs.agents);
  const isSelfTest = programs.agents.includes(SELF_TEST_LEAKER);

  return (subject) => {
    const invocation = readInvocation(subject);
    if (isSelfTest && invocation.argv0 === SELF_TEST_LEAKER) return LEAKER_UNDER_TEST;
    if (isSelfTest && invocation.argv0 === SELF_TEST_SERVER) return SERVER_UNDER_TEST;
    const files = [invocation.script, invocation.argv0, invocation.executable].filter(
      (file) => file !== null,
    );
    // The files mostly share one name, and each name is tried against every pattern.
    const names = [...new Set(files.flatMap(namesOf))];
    const namesAndFiles = [...names, ...files];

    const isHonk = matchesHonk(names);
    const isHost = isHonk || matchesHost(names) || matchesExtraHost(namesAndFiles);
    const agent = isHost ? undefined : findAgent(names, invocation);
    const name = agent?.name ?? ownName(invocation);
    const kindUnlessHost = agent || matchesExtraAgent(namesAndFiles) ? 'agent' : 'other';
    return {
      name,
      kind: isHost ? 'host' : kindUnlessHost,
      isHonk,
      desktopApp: files.flatMap(bundlesOf).find((bundle) => !INTERPRETER_BUNDLES.test(bundle)) ?? null,
      jobWords: agent?.jobWords ?? USUAL_JOB_WORDS,
      resume: agent?.resume ?? null,
      isPlainNode: agent?.isPlainNode === true && NODE.test(baseName(invocation.executable)),
      aliases: [name, ...namesAndFiles, ...packagesOf(agent?.names ?? [])],
    };
  };
}

export function ownName({ script, argv0, executable }: Invocation): string {
  const ownFile = [script, argv0].map(baseName).find(isPlainName);
  return (script && packageName(script)) || ownFile || baseName(executable) || 'unknown';
}

function findAgent(
  names: string[],
  { script, executable }: Invocation,
): (typeof knownAgents)[number] | undefined {
  // An agent's own copy of Node is not the agent while it runs someone else's script.
  const mainFile = script ?? executable ?? '';
  return knownAgents.find(({ matches, folder }) => matches(names) || (folder && mainFile.includes(folder)));
}

/** An agent is often known by its package, such as `claude-code`, though it runs through a link. */
function packagesOf(patterns: string[]): string[] {
  const packages = patterns.filter((each) => each.startsWith('@')).map((each) => each.replace('*', ''));
  return [...packages, ...packages.map(baseName)];
}

function namesOf(file: string): string[] {
  return [baseName(file), ...bundlesOf(file), packageName(file) ?? ''].filter(Boolean);
}

function bundlesOf(file: string): string[] {
  const folders = file.split('/');
  return folders.filter((folder, index) => folder.endsWith('.app') && folders[index + 1] === 'Contents');
}

function packageName(file: string): string | undefined {
  return [...file.matchAll(/\bnode_modules\/((?:@[^/]+\/)?[^./][^/]*)(?=\/)/g)].at(-1)?.[1];
}
