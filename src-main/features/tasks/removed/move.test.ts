import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { describe, expect } from 'vitest';
import { liveTest as test } from '../../../testing/live.ts';
import { moveFolder } from './move.ts';

const OTHER_DISK = '/dev/shm';
const hasOtherDisk = existsSync(OTHER_DISK) && statSync(OTHER_DISK).dev !== statSync(tmpdir()).dev;

function stage(scene, script) {
  const there = mkdtempSync(`${OTHER_DISK}/honk-`);
  scene.onClose(() => rmSync(there, { recursive: true }));
  execSync(`mkdir work; cd work; echo work >file; ${script}`, { cwd: scene.home });
  return { there, move: () => moveFolder(`${scene.home}/work`, `${there}/kept`, `${scene.home}/trash`) };
}

test('a move that cannot be made is not taken for one across disks', async ({ scene: { home } }) => {
  mkdirSync(`${home}/work`);
  await expect(moveFolder(`${home}/work`, `${home}/none/kept`, `${home}/trash`)).rejects.toThrow('ENOENT');
  expect(readdirSync(home)).toEqual(['work']);
});

describe.runIf(hasOtherDisk)('to another disk', () => {
  test('the copy is whole, without what an earlier try left, before the original goes', async ({ scene }) => {
    const { there, move } = stage(scene, 'ln -s file link');
    mkdirSync(`${there}/kept.copying/stale`, { recursive: true });
    await move();
    expect(readdirSync(there, { recursive: true })).toEqual(['kept', 'kept/file', 'kept/link']);
    expect(readlinkSync(`${there}/kept/link`)).toBe('file');
    expect(readdirSync(scene.home)).toEqual(['trash']);
  });

  test('a copy that fails leaves the original, and no half of one', async ({ scene }) => {
    const { there, move } = stage(scene, 'mkfifo pipe');
    await expect(move()).rejects.toThrow('FIFO');
    expect(readdirSync(there)).toEqual([]);
    expect(readdirSync(`${scene.home}/work`)).toEqual(['file', 'pipe']);
  });
});
