import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import which from 'which';
import { STAND_IN_AGENT } from '../../../contract/tasks/agents.ts';
import type { TaskAddress } from '../../../contract/tasks/requests.ts';
import { describeParting } from '../../../contract/tasks/terminal.ts';
import { createProbe } from '../../../core/processes/probes/platform.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { ensureHost, THIS_PROCESS, type Host } from '../../../features/tasks/client/connection.ts';
import { openStream } from '../../../features/tasks/client/stream.ts';
import { Git } from '../../../features/tasks/git/git.ts';
import { addTask } from '../../../features/tasks/operations/new.ts';
import { startTask } from '../../../features/tasks/operations/start.ts';
import { stopTask } from '../../../features/tasks/operations/stop.ts';
import { fileIn } from '../folder.ts';
import { comesTrue, Lack } from '../step.ts';
import { requireFreePtys } from '../trial.ts';

const SLUG = 'self-test';
const BRANCH = 'main';
const COMMITTER = ['-c', 'user.name=Honk', '-c', 'user.email='];
/** Any size will do, and this is the classic one. */
const SIZE = { rows: 24, cols: 80 };
/** The terminal echoes what is typed, so the answer is in a form that only a shell can give. */
const QUESTION = 'echo "answer-$((6 * 7)):$AGENCY_TASK_SLUG:$ELECTRON_RUN_AS_NODE."\r';
const ANSWER = /answer-42:([^.]*)\./;

export async function runSession(folder: string): Promise<string> {
  await requireGit();
  await requireFreePtys(await createScanner(), 1);
  const root = await createRepository(folder);
  const host = await startHost(folder);

  const task = { slug: SLUG, title: SLUG, base_branch: BRANCH, labels: [], agent: STAND_IN_AGENT };
  const { id } = await addTask.run({ project_root: root, ...task }, THIS_PROCESS);
  const address = { project_root: root, task: { id } };
  await startTask.run(address, THIS_PROCESS);
  const answer = await askShell(address);
  if (answer !== `${SLUG}:`) throw new Error(`the task’s environment is wrong: its shell said "${answer}"`);
  if (!(await holdsPty(host))) throw new Error('a scan did not see the task service’s terminal');

  await stopTask.run(address, THIS_PROCESS);
  const isReturned = await comesTrue(async () => !(await holdsPty(host)));
  if (!isReturned) throw new Error('the task service kept its terminal after the task had stopped');
  return 'a shell in a new worktree answered, and its terminal came free when it was stopped';
}

async function requireGit(): Promise<void> {
  const git = await which('git', { nothrow: true });
  if (!git) throw new Lack('git is not installed');
  // Every Mac has this file, but without the developer tools it only opens a dialog that offers them.
  if (process.platform !== 'darwin' || git !== '/usr/bin/git') return;
  const { failed } = await execa('/usr/bin/xcode-select', ['-p'], { reject: false });
  if (failed) throw new Lack('git is not installed (`xcode-select --install` installs it)');
}

async function createRepository(folder: string): Promise<string> {
  const root = fileIn(folder, 'repository');
  mkdirSync(root);
  const git = new Git(root);
  await git.run('init', '--quiet', `--initial-branch=${BRANCH}`);
  await git.run(...COMMITTER, 'commit', '--quiet', '--allow-empty', '--message=Begin');
  return root;
}

async function startHost(folder: string): Promise<Host> {
  const marker = fileIn(folder, 'hostStarting');
  writeFileSync(marker, '');
  const host = await ensureHost();
  rmSync(marker);
  return host;
}

/** Attaches as `honk agency attach` does, and types a command. */
async function askShell(address: TaskAddress): Promise<string> {
  let screen = '';
  let onAnswer: (answer: string) => void;
  const answered = new Promise<string>((resolve) => {
    onAnswer = resolve;
  });
  const onOutput = (bytes: Buffer): void => {
    screen += bytes.toString();
    const answer = ANSWER.exec(screen)?.[1];
    if (answer !== undefined) onAnswer(answer);
  };
  const stream = await openStream({ ...address, ...SIZE }, { onOutput });
  stream.write(Buffer.from(QUESTION));
  const first = await Promise.race([answered, stream.ended]);
  await stream.close();
  if (typeof first !== 'string') throw new Error(`the shell did not answer: ${describeParting(first)}`);
  return first;
}

/** Not through the scanner, since the host works outside HONK_SCOPE. */
async function holdsPty({ status }: Host): Promise<boolean> {
  const { processes } = await (await createProbe()).observe('full');
  const descriptors = processes.find(({ pid }) => pid === status.pid)?.descriptors;
  if (!descriptors) throw new Error('a scan could not read the task service');
  return descriptors.length > 0;
}
