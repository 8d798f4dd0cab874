import { execSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { onTestFinished, vi } from 'vitest';
import { worktreeOf } from '../features/tasks/layout.ts';
import { findTask } from '../features/tasks/lifecycle/catalog.ts';
import { createTask } from '../features/tasks/lifecycle/create.ts';
import { openRepository } from '../features/tasks/lifecycle/known-projects.ts';
import { gitFor } from '../features/tasks/lifecycle/task.ts';
import { ensureWorktree } from '../features/tasks/worktrees/checkout.ts';

/** A real repository with one commit, in a throw-away home, for the current test. */
export function makeRepository(branch = 'main') {
  const home = realpathSync(mkdtempSync(`${tmpdir()}/honk-`));
  const root = `${home}/shop`;
  const variables = {
    HOME: home,
    XDG_CONFIG_HOME: `${home}/.config`,
    HONK_STATE_DIR: `${home}/state`,
    HONK_CONFIG: `${home}/honk.toml`,
    GIT_CONFIG_NOSYSTEM: '1',
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true });
  });
  writeFileSync(
    `${home}/.gitconfig`,
    '[user]\nname = test\nemail = test@example.invalid\n[protocol "file"]\nallow = always\n',
  );
  mkdirSync(root);

  const sh = (script, cwd = root) =>
    execSync(`set -e; ${script}`, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
  sh(`git init -qb ${branch}; seq 20 >file; echo ignored >.gitignore; git add .; git commit -qm Begin`);
  const create = (slug, params = {}, from = root) =>
    createTask(openRepository(from), {
      project_root: from,
      slug,
      title: slug,
      base_branch: branch,
      agent: 'fake',
      labels: [],
      ...params,
    });
  return {
    home,
    root,
    sh,
    create,
    find: (slug, from = root) => findTask(openRepository(from), { slug }),
    /** A task with a worktree, in which the script has run. */
    async worked(slug, script = ':') {
      const task = await create(slug);
      await ensureWorktree(gitFor(task), task);
      sh(script, worktreeOf(task));
      return task;
    },
  };
}
