import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { isLinux, readJsonLines, ROOT } from '../support/scene.ts';
import { test } from '../support/test.ts';

export const HELPER = process.env.HONK_TEST_HELPER;

/** Builds fixtures/macos-stand-in.c, which the helper then loads in place of macOS. */
export async function standIn(scene, flags = []) {
  test.skip(!isLinux, 'a Mac has the real thing');
  const library = `${scene.home}/stand-in.so`;
  await execa('cc', [
    '-shared',
    '-fPIC',
    '-Wl,-Bsymbolic',
    ...flags,
    `-I${ROOT}/native/Sources/ProcessTable/include`,
    `${ROOT}/e2e/fixtures/macos-stand-in.c`,
    '-o',
    library,
  ]);
  await execa('mkfifo', [`${scene.home}/push`]);
  Object.assign(scene.env, { HONK_HELPER: HELPER, HONK_STAND_IN: library });
  return {
    apps(...lines) {
      writeFileSync(`${scene.home}/apps.new`, `${lines.join('\n')}\n`);
      renameSync(`${scene.home}/apps.new`, `${scene.home}/apps`);
    },
    push: (type, pid, length) => appendFileSync(`${scene.home}/push`, `${type} ${pid} ${length}\n`),
    lookedUp: () => readJsonLines(`${scene.home}/looked-up`),
    /** Makes one step of reading a process block for ever, or fail with an errno. */
    deadMount: (pid, step, errno = '') => writeFileSync(`${scene.home}/dead-${step}-${pid}`, `${errno}`),
    unreleased: () => readJsonLines(`${scene.home}/live`),
  };
}
