import { readInvocation } from '../../../core/processes/invocation.ts';
import { STDERR, STDIN, STDOUT } from '../../../core/processes/observation.ts';
import type { FileKind, ObservedProcess, OpenFile } from '../../../core/processes/observation.ts';
import { OPTIONS_WITH_VALUES } from '../../../core/processes/program-rules.ts';
import { nameOf } from '../../../core/processes/scan.ts';
import type { Assessment } from '../assessment/assessment.ts';
import { describeTerminal, taskOf } from '../ledger/place.ts';

const STREAM_NAMES = ['input', 'output', 'error output'];
const KIND_NAMES: Record<Exclude<FileKind, 'null device'>, string> = {
  file: 'a file',
  socket: 'a connection, so an editor or a script may be controlling it',
  pipe: 'a pipe, so an editor or a script may be controlling it',
  'own pipe': 'a pipe',
  other: 'a device',
};

/** Everything about an agent that suggests use. The strings are in a person's words. */
export interface Signs {
  task: string | null;
  /** A terminal that it is on, and that somebody can still reach. */
  terminal: string | null;
  desktopApp: string | null;
  /** The first of stdin, stdout and stderr that leads somewhere other than a PTY's slave or `/dev/null`. */
  stream: { name: string; leadsTo: string } | null;
  holdsDevTty: boolean;
  activePtys: number;
  /** A descendant, other than a shell that rests on one of the agent's PTYs. */
  descendant: string | null;
  jobWord: string | null;
  mayHavePrompt: boolean;
  isStopped: boolean;
  hasSocket: boolean;
  hasPipe: boolean;
  usesCpu: boolean;
  unreadable: string | null;
}

export function signsOf(assessment: Assessment, agent: ObservedProcess): Signs {
  const { owns } = assessment.ledger.account(agent);
  const { desktopApp, jobWords } = assessment.label(agent);
  const files = assessment.evidence.get(agent)?.openFiles ?? [];
  const args = readInvocation(agent).programArguments ?? [];
  const wasInteractive = [STDIN, STDOUT].every((stream) =>
    agent.descriptors?.some(({ fd }) => fd === stream),
  );
  return {
    task: taskOf(assessment, agent),
    terminal: reachableTerminal(assessment, agent),
    desktopApp,
    stream: openStream(agent, files),
    holdsDevTty: agent.holdsDevTty,
    activePtys: owns.filter(({ state }) => state === 'active').length,
    descendant: workingDescendant(assessment, agent),
    jobWord: jobWords.find((word) => args.some((argument) => spells(argument, word))) ?? null,
    mayHavePrompt: !wasInteractive && hasPrompt(args),
    isStopped: agent.state === 'stopped',
    hasSocket: files.some(({ kind }) => kind === 'socket'),
    hasPipe: files.some(({ kind }) => kind === 'pipe'),
    usesCpu: agent.state === 'running' || assessment.cpuUse.get(agent) === 'moved',
    unreadable: whatIsUnreadable(assessment, agent),
  };
}

function reachableTerminal(assessment: Assessment, agent: ObservedProcess): string | null {
  const { uses } = assessment.ledger.account(agent);
  const reachable = uses.find(({ state }) => state !== 'orphaned');
  if (reachable) return describeTerminal(assessment, reachable);

  // Its controlling terminal may be a console, or a PTY that the scan did not see.
  const hasControlling = agent.controllingPty !== null || assessment.evidence.get(agent)?.hasTerminal;
  const isOrphaned = uses.some(({ id }) => id === agent.controllingPty);
  return hasControlling && !isOrphaned ? 'a terminal' : null;
}

function openStream({ descriptors }: ObservedProcess, files: OpenFile[]): Signs['stream'] {
  const masters = (descriptors ?? []).filter(({ end }) => end === 'master');
  const all = [...files, ...masters.map(({ fd }): OpenFile => ({ fd, kind: 'other' }))];
  for (const { fd, kind } of all.toSorted((a, b) => a.fd - b.fd)) {
    if (fd <= STDERR && kind !== 'null device') {
      return { name: STREAM_NAMES[fd] ?? '', leadsTo: KIND_NAMES[kind] };
    }
  }
  return null;
}

/** A job that shares the agent's dead terminal is on a PTY that the agent owns, and is work all the same. */
function workingDescendant(assessment: Assessment, agent: ObservedProcess): string | null {
  const { ledger } = assessment;
  const resting = new Set(
    ledger.account(agent).owns.flatMap((pty) => pty.users.filter((user) => ledger.isResting(user, pty))),
  );
  const worker = ledger.tree.descendants(agent).find((each) => !resting.has(each));
  return worker ? `${nameOf(assessment, worker)} (PID ${worker.pid})` : null;
}

/** Also as `--prompt=text`, and as a letter in a cluster such as `-yp`. */
function spells(argument: string, word: string): boolean {
  const [option = ''] = argument.split('=');
  const isInCluster = /^-\w$/.test(word) && /^-\w+$/.test(option) && option.includes(word.slice(1));
  return option === word || isInCluster;
}

/** Away from a terminal, `claude continue` and `gemini @task.md` do one job, just as with `-p`. */
function hasPrompt(args: string[]): boolean {
  const isOptionOrNumber = (argument: string): boolean => /^(-|\d+$)/.test(argument);
  return args.some(
    (argument, index) => !isOptionOrNumber(argument) && !OPTIONS_WITH_VALUES.has(args[index - 1] ?? ''),
  );
}

function whatIsUnreadable({ evidence, cpuUse }: Assessment, agent: ObservedProcess): string | null {
  const { openFiles, environment } = evidence.get(agent) ?? {};
  if (!openFiles || !agent.descriptors) return 'its open files';
  if (!environment) return 'its environment, which would show a task';
  if (!readInvocation(agent).programArguments) return 'the arguments that it was started with';
  if (!cpuUse.has(agent)) return 'its CPU time';
  return null;
}
