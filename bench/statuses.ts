import { appendFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { openRepository } from '../e2e/support/repository.ts';
import { HONK, Scene } from '../e2e/support/scene.ts';
import { cpuMs, median, withScene } from './load.ts';
import { report } from './report.ts';

const TASKS = 300;
/** What a person would write to learn the same, without the ports and the uncommitted conflicts. */
const BY_HAND = `for each in .agency/worktrees/*/; do
  git -C "$each" status --porcelain; git -C "$each" rev-list --left-right --count main...HEAD
  git -C "$each" merge-tree --write-tree main HEAD
done`;

/** Every task has a commit and an edit, and is behind. A third conflict by their commit, and a third by their edit. */
export function statuses() {
  return withScene(new Scene(), async (scene) => {
    const repo = await openRepository(scene);
    await fill(repo);
    const cpuOf = async (script) => {
      const options = { cwd: repo.root, env: scene.env, extendEnv: false };
      const { stdout } = await execa('bash', ['-c', `{ ${script}; } >/dev/null; times`], options);
      const times = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)];
      return times.reduce((total, [, minutes, seconds]) => total + minutes * 60_000 + seconds * 1000, 0);
    };

    const runs = { honk: [], peer: [] };
    for (let run = 0; run < 5; run++) {
      // A new host, which has read no task's file yet.
      for (const word of ['stop', 'start']) await repo.agency(['daemon', word], { reject: true });
      const host = await repo.hostPid();
      const before = cpuMs(host);
      runs.honk.push((await cpuOf(`"${process.execPath}" "${HONK}" agency status`)) + cpuMs(host) - before);
      runs.peer.push(await cpuOf(BY_HAND));
    }
    const { tasks } = JSON.parse((await repo.agency(['status', '--json'])).stdout).facts;
    const conflicting = tasks.filter(({ conflicts }) => conflicts.length > 0).length;
    if (conflicting !== (2 * TASKS) / 3) throw new Error(`It foresaw conflicts in ${conflicting} tasks.`);
    const honk = median(runs.honk);
    report('CPU of `agency status` with 300 tasks', { honk, unit: 'ms' });
    report('The same, against a loop of git', { honk, peer: median(runs.peer), unit: 'ms' });
  });
}

async function fill(repo) {
  for (let index = 0; index < 50; index++) writeFileSync(`${repo.root}/${index}.txt`, 'old\n');
  await repo.git(repo.root, 'add', '.');
  await repo.git(repo.root, 'commit', '-qm', 'Fill');
  await repo.agency(['daemon', 'start'], { reject: true });
  for (let id = 1; id <= TASKS; id++) {
    const slug = `task${id}`;
    await repo.call('task.new', { slug, title: slug, base_branch: 'main', agent: 'fake' });
    await repo.call('task.start', { task: { slug } });
    await repo.call('task.stop', { task: { slug } });
    const worktree = `${repo.root}/.agency/worktrees/${id}-${slug}`;
    appendFileSync(`${worktree}/${id % 3 === 0 ? 0 : 1}.txt`, `${slug}\n`);
    await repo.git(worktree, 'commit', '-qam', slug);
    appendFileSync(`${worktree}/${id % 3 === 1 ? 0 : 2}.txt`, `${slug}\n`);
  }
  writeFileSync(`${repo.root}/0.txt`, 'new\n');
  await repo.git(repo.root, 'commit', '-qam', 'Move on');
}
