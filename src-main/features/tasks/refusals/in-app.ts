import { nameFiles } from '../../../contract/tasks/changes.ts';
import { isLive } from '../../../contract/tasks/tasks.ts';
import { capitalised, errorMessage } from '../../../contract/text/display-text.ts';
import { readLogin } from '../../../system/login-environment.ts';
import { describeLeftovers, describeShortage, type Facts } from './facts.ts';
import { describeOpenSyncInApp, FINISHING_IN_APP } from './finishing.ts';
import { describeObstacles, type MergeFacts, type NotMerged } from './merge-obstacles.ts';
import { GROUPS } from './messages.ts';
import { isRefusal, reword, type RefusalKind, type Rewording } from './refusal.ts';
import { STEERING_IN_APP } from './steering.ts';

const WITHOUT_PROFILE =
  'Your shell’s profile failed or took too long, so Honk lacks the PATH that it sets. Mend that, and restart Honk.';

/** For the messages that are terse, or that name a flag of the CLI. */
const IN_APP: Rewording = {
  taskNotFound: () => 'this task no longer exists',
  noFolder: ({ folder }) => `there is no folder ${folder}. Check the path`,
  baseNotFound: ({ base }) => `there is no branch ${base}. Make it, or give the task another base branch`,
  // A capital at the start would change the program's name.
  programMissing: (facts) => `the program ${GROUPS.spawn.messages.programMissing(facts)}`,
  cannotStart: ({ status }) =>
    isLive(status)
      ? 'this task is already running'
      : `this task is ${status}, so it can only be started with Start again`,
  noWorktree: () => 'this task has no worktree. Start it first',
  ...STEERING_IN_APP,
  poolFull: (facts) => `${describeShortage(facts)}. Overview shows who holds them, and how to free some`,
  noFreePorts: () => 'no ten ports in a row are free for the task. Remove some tasks, and try again',
  noAgentInstalled: () => 'no agent that Honk knows is installed. Install one, such as Claude Code or Codex',
  hostDidNotStart: ({ cause }) => `Honk’s background process for tasks could not be started: ${cause}`,
  removedTaskNotFound: () => 'this task is no longer kept',
  cannotStop: () => 'this task is not running',
  notRunning: () => 'this task is not running',
  agentIgnoredStop: () => 'the agent was asked to exit, and has not. Force stop ends it at once',
  hungUp: () => 'its terminal was closed by a stop, and its agent has not ended',
  alreadyAttached: ({ client }) => `its terminal is already open in ${client ?? 'another program'}`,
  leftoversAfterStop: (facts) => `the agent has stopped, but ${describeLeftovers(facts)}`,
  leftoversAfterEnding: (facts) => `the agent has stopped, but ${describeLeftovers(facts)}`,
  notMerged: (facts) => `${facts.task} cannot be merged: ${describeObstacles(facts, OBSTACLES_IN_APP)}`,
  ...FINISHING_IN_APP,
  workIsOpen: (facts) => `${facts.task} cannot be removed: ${describeOpenSyncInApp(facts)}`,
  workAtRisk: ({ task, risks }) =>
    `${task} was not removed: ${risks.join('; ')}. Look it over, and try again`,
  diskTooFullToRemove: ({ task }) =>
    `${task} was not removed: the disk is too full to keep it for a restore. Make room`,
};

/** These get no full stop, which would be copied with the command. */
const ENDING_IN_A_COMMAND: RefusalKind[] = [
  'notARepository',
  'branchInTheWay',
  'noBranches',
  'noRemote',
  'whichRemote',
  'olderHost',
  'unknownReply',
];

type InFiles = MergeFacts & Facts<'files'>;

const OBSTACLES_IN_APP = {
  leftovers: describeLeftovers,
  leftoversSurvived: describeLeftovers,
  leftoversAfterStop: (facts: Facts<'leftovers'>) => `its agent has stopped, but ${describeLeftovers(facts)}`,
  workIsOpen: describeOpenSyncInApp,
  conflict: ({ base, files }: InFiles) => `it conflicts with ${base} in ${nameFiles(files)}`,
  gitTooOld: ({ base }: MergeFacts) =>
    `${base} has moved on, and a trial merge needs git 2.38 or later. Sync the task first`,
  outdatedInBase: ({ base, files }: InFiles) =>
    `${base} has ${nameFiles(files)} as the task had it earlier, and git would keep that. Sync the task, and make the later change again`,
  droppedByDriver: ({ base, files }: InFiles) =>
    `a merge driver would drop its changes to ${nameFiles(files)}. Sync the task, and see that the result is what ${base} should have`,
  onlyFastForward: ({ base }: MergeFacts) =>
    `git’s merge.ff is set to only, and ${base} has moved on. Rebase the task onto it, or squash`,
};

/** As whole sentences. A name of git's, or of a branch, keeps its small letter. */
export function describeObstacleInApp(facts: NotMerged): string {
  const words = errorMessage(describeObstacles(facts, OBSTACLES_IN_APP));
  const beginsWithName = words.startsWith(`${facts.base} `) || words.startsWith('merge.');
  return `${beginsWithName ? words : capitalised(words)}.`;
}

/** Any error of a task, as whole sentences for a window. */
export async function describeInApp(error: unknown): Promise<string> {
  const text = capitalised(errorMessage(reword(error, IN_APP) ?? error));
  if (ENDING_IN_A_COMMAND.some((kind) => isRefusal(error, kind))) return text;
  // A complaint from git or the system may bring its own full stop.
  const sentence = text.endsWith('.') ? text : `${text}.`;
  const mayLackPath = isRefusal(error, 'programMissing') && (await readLogin()).hasFailed;
  return mayLackPath ? `${sentence} ${WITHOUT_PROFILE}` : sentence;
}
