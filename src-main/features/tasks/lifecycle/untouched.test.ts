import { expect, test } from 'vitest';
import { mergeIntoBase } from '../../../testing/lifecycle.ts';
import { makeRepository } from '../../../testing/repository.ts';
import { worktreeOf } from '../layout.ts';
import { gitFor } from './task.ts';
import { untouchedSinceMerge } from './untouched.ts';

test('a merged task needs a closer look once it moves, its files do, or the base drops its merge', async () => {
  const { worked, sh } = makeRepository();
  const tasks = {};
  for (const slug of ['quiet', 'edited', 'continued', 'detached', 'squashed', 'dropped']) {
    tasks[slug] = await worked(slug, `echo work >${slug}; git add .; git commit -qm Work`);
    await mergeIntoBase(tasks[slug], { squash: slug === 'squashed', message: 'Landed' });
  }
  sh('git reset -q --soft HEAD^; git commit -qm Redone; echo later >>edited; git commit -qam Later');
  sh('git commit -q --allow-empty -m More', worktreeOf(tasks.continued));
  sh('git switch -q --detach', worktreeOf(tasks.detached));
  const untouched = await untouchedSinceMerge(gitFor(tasks.quiet), [
    ...Object.values(tasks),
    await worked('unmerged'),
  ]);
  expect(untouched.map(({ slug }) => slug)).toEqual(['quiet', 'squashed']);
});
