import { statusName } from '../../../contract/tasks/tasks.ts';
import { describeLeftovers, describeShortage, describeLock, howToEnd, type Facts } from './facts.ts';
import { describeOpenSync, FINISHING } from './finishing.ts';
import { describeObstacles, type NotMerged } from './merge-obstacles.ts';
import { STEERING } from './steering.ts';

type WorkAtRisk = Facts<'task' | 'risks'> & Partial<Facts<'leftovers'>>;

// The message of every refusal, for the wire and the CLI, grouped by its error code.

const FORCE = '--force to remove it anyway, which keeps only its prompt and its commits';
/** With a semicolon, since a stop that finds a leftover fails, and the tasks must resume all the same. */
const RESTART_HOST =
  'When its tasks can be stopped, run this in a terminal: honk agency daemon stop; honk agency recover';
const SEE_HOLDERS = 'See who holds them with: honk watchdog pty show';

const file = {
  diskFull: () => 'the disk is full. Make room, and try again',
  diskTooFullToRemove: ({ task }: Facts<'task'>) =>
    `${task} was not removed: the disk is too full to keep it for a restore. Make room, or use ${FORCE}`,
  socketTaken: ({ file }: Facts<'file'>) => `another task service listens on ${file}`,
  taskFileGone: ({ file }: Facts<'file'>) => `${file} is gone, so the task could not be started again`,
  taskFileTaken: ({ file }: Facts<'file'>) =>
    `${file} is now another task's. Remove or rename that one, and try again`,
  worktreeInTheWay: ({ folder }: Facts<'folder'>) =>
    `${folder} is in the way of the files that were kept. Move it away, and try again`,
  partlyRestored: ({ task, cause }: Facts<'task' | 'cause'>) =>
    `${task} is only partly restored, and the rest is still kept (${cause}). If the disk is full, make room. Then restore it again`,
  auditUnwritable: ({ pid, cause, file }: Facts<'pid' | 'cause' | 'file'>) =>
    `the agent, PID ${pid}, did not exit, and Honk will not end it while the audit trail cannot be written (${cause}). Make room for ${file}, or mend its permissions, and try again`,
};

const notFound = {
  taskNotFound: () => 'task not found',
  removedTaskNotFound: ({ name }: Facts<'name'>) =>
    `no removed task is called ${name}. List them with: honk agency restore`,
  notAnAgent: ({ pid }: Facts<'pid'>) => `PID ${pid} is not the agent of a task that this Honk runs`,
  nothingRunsThere: ({ worktree }: Facts<'worktree'>) => `no task is running in ${worktree}`,
};

const repository = {
  noFolder: ({ folder }: Facts<'folder'>) => `there is no folder ${folder}`,
  notARepository: ({ folder }: Facts<'folder'>) =>
    `${folder} is not a git repository. Choose one, or make it one with: git init`,
  repositoryGone: ({ folder }: Facts<'folder'>) =>
    `${folder} was moved or deleted. Ask from its new place, or stop the task`,
  branchInTheWay: ({ branch }: Facts<'branch'>) =>
    `the branch ${branch} is in the way of the tasks' branches. Rename it with: git branch -m ${branch} NEW-NAME`,
  notAWorktree: ({ folder }: Facts<'folder'>) =>
    `${folder} holds files, and is not a git worktree. Move it away, and try again`,
  checkoutHookFailed: ({ cause }: Facts<'cause'>) =>
    `the post-checkout hook failed, so the task was not started. Mend the hook, and try again (${cause})`,
  gitStillWorking: ({ pid }: Facts<'pid'>) =>
    `git is still at work on this task, as PID ${pid}. Try again when it is done`,
  gitMissing: () => 'git was not found. Install it, and try again',
  gitTimedOut: ({ program, folder, minutes }: Facts<'program' | 'folder'> & { minutes: number }) =>
    `${program} did not finish within ${minutes} minutes in ${folder}`,
  gitKilled: ({ program, folder, signal }: Facts<'program' | 'folder'> & { signal: string }) =>
    `${program} was ended by ${signal} in ${folder}. Try again`,
  gitDiskFull: ({ program }: Facts<'program'>) => `${program} found the disk full. Make room, and try again`,
  gitLocked: describeLock,
  gitFailed: ({ program, folder, cause }: Facts<'program' | 'folder' | 'cause'>) =>
    `${program} failed in ${folder}: ${cause}`,
};

const baseBranch = {
  baseNotFound: ({ base }: Facts<'base'>) => `base branch not found: ${base}`,
  noBranches: ({ folder }: Facts<'folder'>) =>
    `${folder} has no branch to start from. Make one with: git switch -c main`,
  emptyRepository: ({ folder }: Facts<'folder'>) =>
    `${folder} has no commits yet, and a task starts from one. Make the first commit`,
};

const transition = {
  noWorktree: ({ task }: Facts<'task'>) => `${task} has no worktree. Make it with: honk agency start ${task}`,
  cannotStart: ({ status }: Facts<'status'>) => `invalid transition: ${statusName(status)} -> Running`,
  cannotStop: ({ status }: Facts<'status'>) => `invalid transition: ${statusName(status)} -> Stopped`,
  cannotRestart: ({ status }: Facts<'status'>) =>
    `its file says ${status}, so the task could not be started again`,
  agentElsewhere: ({ task, pid }: Facts<'task' | 'pid'>) =>
    `the agent of ${task} is still running, as PID ${pid}, where this Honk cannot stop it. If another login started it, run this there. Otherwise end it, and try again`,
  agentIgnoredStop: () => 'the agent was asked to exit, and has not. Use --force to end it at once',
  agentSurvivedKill: ({ pid }: Facts<'pid'>) =>
    `the agent, PID ${pid}, has not ended, even by force. It may be waiting for a disk`,
  hostBusy: () => 'Honk is in the middle of a merge, a start or a removal. Try again when that is done',
  hostHasAgents: (facts: Facts<'failures'>) => `the task service goes on running. ${listFailures(facts)}`,
};

const wouldLoseWork = {
  workAtRisk: (facts: WorkAtRisk) => describeWorkAtRisk(facts, ''),
  workIsOpen: (facts: Facts<'task' | 'openWork'>) =>
    `${facts.task} was not removed: ${describeOpenSync(facts)}`,
};

const spawn = {
  noAgentInstalled: () => 'no agent that Honk knows is installed. Install one, or name one with --agent',
  programMissing: ({ program }: Facts<'program'>) =>
    `${program} was not found. Install it, or set the agent's command in .agency/config.toml`,
  spawnFailed: ({ program, cause }: Facts<'program' | 'cause'>) =>
    `${program} could not be started: ${cause}`,
  tooManyRunning: ({ count }: Facts<'count'>) =>
    `no more tasks may run at once, since concurrency is ${count} in the settings for tasks. Stop one, or raise that`,
  poolFull: (facts: { free: number; needed: number }) => `${describeShortage(facts)}. ${SEE_HOLDERS}`,
  noFreePorts: () => 'no ten ports in a row are free for the task. Remove some tasks, with: honk agency gc',
  noPty: ({ cause }: Facts<'cause'>) => cause,
};

const leftovers = {
  leftoversAfterStop: (facts: Facts<'task' | 'leftovers'>) =>
    `the agent has stopped, but ${describeLeftovers(facts)}. ${howToEnd(facts, `honk agency stop ${facts.task} --leftovers`)}`,
  leftoversAfterEnding: (facts: Facts<'task' | 'leftovers'>) =>
    `the agent has stopped, but ${describeLeftovers(facts)}. ${howToEnd(facts, `force: honk agency stop ${facts.task} --leftovers --force`)}`,
  leftoversAfterShutdown: (facts: Facts<'failures'>) =>
    `the task service has stopped, and honk agency recover resumes its tasks. ${listFailures(facts)}`,
};

const merge = {
  notMerged: (facts: NotMerged) => `${facts.task} was not merged: ${describeObstacles(facts)}`,
  noCommonHistory: () => 'the task has no history in common with its base branch. Rebase it onto that branch',
};

const attach = {
  notRunning: ({ status }: Facts<'status'>) =>
    `cannot attach: task is not running (status: ${statusName(status)})`,
  /** `pty.attach` names no client, since the wire format fixes its message. */
  alreadyAttached: ({ client }: { client?: string }) =>
    client === undefined
      ? 'session already attached'
      : `this task is already attached by ${client}. Use --force to take over`,
  hungUp: ({ task }: Facts<'task'>) =>
    `cannot attach: its terminal was closed by a stop, and its agent has not ended. End it with: honk agency stop --force ${task}`,
  insideTask: () => 'cannot attach: this shell is inside that task. Attach from another terminal',
  shownInsideTask: ({ task }: Facts<'task'>) =>
    `cannot attach: this shell is being shown inside ${task}. Detach to get back to it`,
};

const invalidAttachment = (): string => 'invalid attachment';
const read = { invalidRead: invalidAttachment };
const input = { invalidInput: invalidAttachment, inputUnread: () => 'the agent is not reading its input' };
const resize = { invalidResize: invalidAttachment };

const params = {
  badParams: ({ cause }: Facts<'cause'>) => cause,
  relativeFolder: () => 'give the whole path of the repository, beginning with / or ~/',
  unknownAgent: ({ name, choices }: Facts<'name' | 'choices'>) =>
    `there is no agent "${name}"; choose from ${choices.join(', ')}`,
  slugTaken: ({ name, task }: Facts<'name' | 'task'>) =>
    `the name "${name}" is taken by ${task}. Choose another`,
  ambiguousName: ({ choices }: Facts<'choices'>) =>
    `more than one task matches: ${choices.join(', ')}. Give its whole name`,
  ambiguousCheckout: ({ task, choices }: Facts<'task' | 'choices'>) =>
    `more than one task matches: ${choices.map((home) => `${task} in ${home}`).join(', ')}. Run this in the checkout that you mean`,
  taskTooLarge: () => 'the task would be larger than the limit of 1 MiB',
  promptUnreadable: ({ file, cause }: Facts<'file' | 'cause'>) =>
    `the prompt could not be read from ${file === '-' ? 'standard input' : file} as UTF-8 text: ${cause}`,
};

/** A client finds these by itself, so they have no error code. */
const connection = {
  noHost: () => 'the task service, Honk’s background process for tasks, is not running',
  olderHost: () =>
    `Honk’s background process for tasks is older than this Honk, and has to be restarted. ${RESTART_HOST}`,
  unknownReply: ({ method }: { method: string }) =>
    `Honk’s background process for tasks answered ${method} in a form that this Honk does not know. ${RESTART_HOST}`,
  hostWentAway: ({ file }: Facts<'file'>) =>
    `Honk’s background process for tasks went away before it answered. Try again. Its log is ${file}`,
  hostDidNotStart: ({ file, cause }: Facts<'file' | 'cause'>) =>
    `daemon not reachable at ${file}. It could not be started: ${cause}. Try: honk agency daemon start`,
};

export const GROUPS = {
  file: { code: -32000, messages: file },
  notFound: { code: -32001, messages: notFound },
  repository: { code: -32002, messages: repository },
  baseBranch: { code: -32003, messages: baseBranch },
  transition: { code: -32004, messages: transition },
  wouldLoseWork: { code: -32005, messages: wouldLoseWork },
  spawn: { code: -32006, messages: spawn },
  leftovers: { code: -32007, messages: leftovers },
  merge: { code: -32008, messages: merge },
  finishing: { code: -32009, messages: FINISHING },
  attach: { code: -32010, messages: attach },
  read: { code: -32011, messages: read },
  input: { code: -32012, messages: input },
  resize: { code: -32013, messages: resize },
  steering: { code: -32015, messages: STEERING },
  params: { code: -32602, messages: params },
  connection: { code: null, messages: connection },
};

/** `command` is the one that takes `--force`, when that is not the one that was refused. */
export function describeWorkAtRisk(facts: WorkAtRisk, command: '' | 'rm '): string {
  const { task, risks, leftovers } = facts;
  const canEndAny = leftovers?.some(({ obstacle }) => obstacle === null);
  const gentler = canEndAny ? `${command}--leftovers to end what it has left running, or ` : '';
  return `${task} was not removed: ${risks.join('; ')}. Use ${gentler}${command}${FORCE}`;
}

function listFailures({ failures }: Facts<'failures'>): string {
  return failures.map(({ task, folder, cause }) => `${task} in ${folder}: ${cause}`).join('. ');
}
