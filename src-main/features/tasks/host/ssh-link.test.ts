import { existsSync, lstatSync, readlinkSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../../../testing/live.ts';
import { SshLink } from './ssh-link.ts';

test('the link follows the latest login, and its removal spares what it points at', ({ scene }) => {
  const [first, second] = [`${scene.home}/first`, `${scene.home}/second`];
  writeFileSync(second, '');
  const link = new SshLink();
  const file = link.open(first);
  expect(readlinkSync(file)).toBe(first);
  link.follow(second);
  link.follow(null);
  expect(readlinkSync(file)).toBe(second);

  link.remove();
  expect(lstatSync(file, { throwIfNoEntry: false })).toBeUndefined();
  expect(existsSync(second)).toBe(true);
});

test('a task that is started inside another does not depend on that one’s link', ({ scene }) => {
  const outer = new SshLink().open(`${scene.home}/agent`);
  expect(readlinkSync(new SshLink().open(outer))).toBe(`${scene.home}/agent`);
});

test('where no link can be made, the agent gets the socket itself', ({ scene }) => {
  writeFileSync(scene.state, '');
  expect(new SshLink().open(`${scene.home}/agent`)).toBe(`${scene.home}/agent`);
});
