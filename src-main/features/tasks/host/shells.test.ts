import { once } from 'node:events';
import { expect, test } from 'vitest';
import { makeRepository } from '../../../testing/repository.ts';
import { prepareVisit } from '../worktrees/visit.ts';
import { Shells } from './shells.ts';

test('a task has one shell, which goes when it exits or is closed, and leaves another task’s alone', async () => {
  const { worked } = makeRepository();
  const [one, other] = [await worked('one'), await worked('other')];
  const shells = new Shells(() => {});
  const open = async (task, env) => {
    shells.open(task, await prepareVisit(task, { PATH: process.env.PATH, HOME: process.env.HOME, ...env }));
    return shells.in(task);
  };
  const first = await open(one);
  expect(await open(one)).toBe(first);
  const others = await open(other, { SHELL: '/bin/sh' });

  const hasEnded = once(first, 'exit');
  shells.close(one);
  shells.close(one);
  await hasEnded;
  expect(shells.all.map(({ name }) => name)).toEqual(['2-other (shell)']);
  others.write(Buffer.from('exit\r'));
  await once(others, 'exit');
  expect(shells.all).toEqual([]);
});
