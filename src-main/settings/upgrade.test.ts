import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { liveTest as test } from '../testing/live.ts';
import { followFiles } from './upgrade.ts';

test('a file that is replaced by its like, or removed, is noticed', ({ scene }) => {
  scene.settings('same');
  const look = followFiles([scene.config]);
  expect(look()).toBe('unchanged');
  scene.settings('same');
  expect(look()).toBe('replaced');
  rmSync(scene.config);
  expect(look()).toBe('gone');
});
