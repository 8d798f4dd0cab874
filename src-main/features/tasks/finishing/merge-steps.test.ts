import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { mergeIntoBase, previewMerge } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { identify } from '../processes/machine.ts';
import { describeObstacleInApp } from '../refusals/in-app.ts';
import { Merges, Progress } from './progress.ts';
import { syncWithBase } from './sync.ts';

const commit = (name, message) => `echo ${name} >${name}; git add .; git commit -qm '${message}'`;
const ALL = { isRunning: true, stop: true, commit: true };

async function stage(work, check) {
  const repository = makeRepository();
  const task = await repository.worked('fix-login', work);
  mkdirSync(`${repository.root}/.agency`, { recursive: true });
  if (check) writeFileSync(`${repository.root}/.agency/config.toml`, `worktree.check = '''${check}'''`);
  return { ...repository, task, inTask: (script) => repository.sh(script, worktreeOf(task)) };
}

test('one refusal names every obstacle, before the agent is stopped', async () => {
  const { task, sh } = await stage('echo task >file; echo new >new');
  sh('echo base >file; git commit -qam Base; echo mine >new; git config user.name ""');
  const onStop = vi.fn();
  const kindsFor = (job) =>
    mergeIntoBase(task, { onStop, ...job }).catch(({ data }) => data.facts.obstacles.map(({ kind }) => kind));
  const ofWork = ['conflict', 'noIdentity', 'editsInTheWay'];
  expect(await kindsFor({ isRunning: true })).toEqual(['agentRunning', 'uncommitted', ...ofWork]);
  expect(await kindsFor(ALL)).toEqual(ofWork);
  expect(onStop).not.toHaveBeenCalled();
  const { obstacles } = await previewMerge(task, ALL);
  expect(obstacles.each.map(describeObstacleInApp)[0]).toBe('It conflicts with main in file.');
});

test('the steps that were shown are taken, with what the agent wrote as it exited', async () => {
  const { task, sh, inTask } = await stage('echo new >new', 'echo checked $AGENCY_TASK_SLUG; test -f last');
  const preview = await previewMerge(task, ALL);
  expect(preview).toMatchObject({
    steps: ['stop', 'commit', 'check', 'merge'],
    commits: 1,
    files: 1,
    message: 'fix-login',
  });
  const progress = new Progress();
  await mergeIntoBase(task, { ...ALL, message: 'Add it', progress, onStop: () => inTask('touch last') });
  expect(progress.steps.map(({ step, state }) => `${step} ${state}`)).toEqual(
    preview.steps.map((step) => `${step} done`),
  );
  expect(progress.outputOf('check')).toBe('checked fix-login\n');
  expect(sh('git show --name-only --format=%s')).toBe('Add it\n\nlast\nnew');
});

test('only the work that a person was shown is merged, uncommitted work too', async () => {
  const { task, inTask, sh } = await stage('echo new >new');
  const { tip } = await previewMerge(task, ALL);
  await expect(mergeIntoBase(task, { ...ALL, tip, onStop: () => inTask('touch unseen') })).rejects.toThrow(
    'work has changed',
  );
  inTask('rm unseen');
  await mergeIntoBase(task, { ...ALL, tip });
  expect(sh('cat new')).toBe('new');
});

test.each([
  ['fails', 'echo 3 tests failed >&2; exit 3', 'exited with code 3'],
  ['rewrites a file', 'echo formatted >>file', 'has changed file'],
  ['commits', 'git commit -q --allow-empty -m Unchecked', 'work has changed'],
])('nothing is merged after a check that %s', async (_name, check, words) => {
  const { task, sh } = await stage(commit('new', 'New'), check);
  await expect(mergeIntoBase(task)).rejects.toThrow(words);
  expect(sh('git log --format=%s')).toBe('Begin');
});

test('a check that could not see the base’s newer commits is said not to have', async () => {
  const { task, sh } = await stage(commit('new', 'New'), 'true');
  sh('git commit -q --allow-empty -m Later');
  expect(await mergeIntoBase(task)).toEqual([expect.stringContaining('without 1 newer commit of main')]);
});

test('a check that is cancelled leaves nothing running', async () => {
  const { task } = await stage(commit('new', 'New'), 'sleep 600 & echo $!; wait');
  const progress = new Progress();
  const merging = mergeIntoBase(task, { progress });
  await expect.poll(() => progress.outputOf('check'), { timeout: 10_000 }).not.toBe('');
  progress.cancellation.abort();
  await expect(merging).rejects.toThrow('its check was cancelled');
  await expect.poll(() => identify(Number(progress.outputOf('check')))).toBeNull();
});

test('the check is the main checkout’s, whatever the agent made of the settings', async () => {
  const { task } = await stage(
    `mkdir .agency; echo 'worktree.check = "true"' >.agency/config.toml; ${commit('new', 'New')}`,
    'false',
  );
  const { obstacles, check } = await previewMerge(task);
  expect([check, obstacles.each.map(({ obstacle }) => obstacle.kind)]).toEqual(['false', ['editsInTheWay']]);
});

test('a sync whose conflict is settled is finished on the way', async () => {
  const { task, sh, inTask } = await stage('echo task >file');
  sh('echo base >file; git commit -qam Base');
  await syncWithBase(task, false);
  await expect(mergeIntoBase(task, { commit: true })).rejects.toThrow('with conflicts in file');
  inTask('echo half resolved >>file');
  await expect(mergeIntoBase(task, { commit: true })).rejects.toThrow('conflict markers into file');
  inTask('echo both >file');
  await mergeIntoBase(task, { commit: true });
  expect(sh('cat file')).toBe('both');
});

test('work in a repository inside the worktree holds the merge up', async () => {
  const { task } = await stage('touch new; git clone -q ../../.. clone');
  await expect(mergeIntoBase(task, ALL)).rejects.toThrow('only another repository can commit, in clone');
});

test.each([
  [
    'its only commit',
    null,
    commit('one', 'Keep the password\n\nEnter cleared it.'),
    'Keep the password\n\nEnter cleared it.',
  ],
  [
    'its slug and its commits',
    null,
    `${commit('one', 'One')}; ${commit('two', 'Two')}`,
    'Fix login\n\n* One\n* Two',
  ],
  [
    'its title and its commits',
    'Mend it',
    `${commit('one', 'One')}; ${commit('two', 'Mend it')}; touch three`,
    'Mend it\n\n* One',
  ],
  ['its title alone', 'Mend it', 'touch one', 'Mend it'],
])('a squash’s message is made from %s', async (_name, title, work, message) => {
  const { task, sh } = await stage(work);
  await mergeIntoBase({ ...task, title: title ?? task.title }, { squash: true, commit: true });
  expect(sh('git log -1 --format=%B')).toBe(message);
});

test('a message goes to the merge commit when no other is made, and is said to be unused when there is none', async () => {
  const { task, sh, inTask } = await stage(commit('one', 'One'));
  expect(await mergeIntoBase(task, { message: 'Mine' })).toEqual([expect.stringContaining('was not used')]);
  inTask(commit('two', 'Two'));
  sh('git commit -q --allow-empty -m Later');
  await mergeIntoBase(task, { message: 'Mine' });
  expect(sh('git log -1 --format=%s')).toBe('Mine');
});

test('progress keeps the end of a long output, and only the latest merges', async () => {
  const merges = new Merges();
  const progress = merges.begin('first');
  progress.expect(['check']);
  await progress.take('check', async (print) => print(`${'x'.repeat(300_000)}\x1b[31mend\x1b[0m\r\n`));
  expect(progress.steps).toMatchObject([{ omitted: 100_004, output: expect.stringMatching(/xend\n$/) }]);
  for (let count = 0; count < 30; count++) merges.begin(`later ${count}`).isOver = true;
  expect([merges.has('first'), merges.has('later 0'), merges.has('later 29')]).toEqual([true, false, true]);
});
