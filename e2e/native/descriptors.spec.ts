import { writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { isLinux } from '../support/scene.ts';
import { expect, test } from '../support/test.ts';
import { HELPER, standIn } from './stand-in.ts';

const ask = (scene, ...words) =>
  execa(HELPER, ['descriptors', ...words.map(String)], { cwd: scene.home, env: scene.env, reject: false });

test('it prints each terminal’s flags, what is watched, and the terminals in use', async ({ scene }) => {
  const mac = await standIn(scene);
  mac.apps(
    '901 5 Catching 0 on ttys7',
    '902 6 None 0 on ttys0',
    '903 7 None 0 on ttys7',
    '904 8 Zombie 0 on ttys9',
  );
  writeFileSync(`${scene.home}/terminals-901`, '0 7 0 0 0\n5 -1 0 2 0\n20 12 1 2 1\n21 12 0 1 0');
  writeFileSync(`${scene.home}/watched-901`, '20 3 20');
  const line = JSON.parse((await ask(scene, 901)).stdout);
  expect(line).toEqual({
    v: 1,
    type: 'descriptors',
    data: {
      start_secs: 5,
      catches_sigusr1: true,
      watched: [3, 20],
      terminals: [
        { fd: 0, index: 7, master: false, access: 0, nonblocking: false },
        { fd: 20, index: 12, master: true, access: 2, nonblocking: true },
        { fd: 21, index: 12, master: false, access: 1, nonblocking: false },
      ],
      terminals_in_use: [0, 7],
    },
  });
});

test('watching nothing is not the same as a kqueue that cannot be read', async ({ scene }) => {
  (await standIn(scene)).apps('901 5 None 0 a', '902 5 None 0 b');
  writeFileSync(`${scene.home}/watched-902`, '4 -9');
  const [empty, unreadable] = [await ask(scene, 901), await ask(scene, 902)];
  expect(JSON.parse(empty.stdout).data).toMatchObject({ watched: [], catches_sigusr1: false });
  expect(JSON.parse(unreadable.stdout).data).not.toHaveProperty('watched');
  expect(unreadable.stderr).toBe('cannot read the kqueues of PID 902: Bad file descriptor');
});

test('it prints nothing for a process that has gone or is private, or for a wrong PID', async ({ scene }) => {
  (await standIn(scene)).apps('901 5 None 0 private', '902 5 Zombie 0 a');
  for (const [words, message] of [
    [[901], 'cannot read the descriptors of PID 901'],
    [[902], 'PID 902 has gone'],
    [[903], 'PID 903 has gone'],
    [['x'], 'usage'],
    [[901, 902], 'usage'],
  ]) {
    const expected = { exitCode: 1, stdout: '', stderr: expect.stringContaining(message) };
    expect(await ask(scene, ...words)).toMatchObject(expected);
  }
});

test('on a Mac, Node is seen to watch its input and to catch SIGUSR1', async ({ scene }) => {
  test.skip(isLinux, 'needs a Mac');
  const child = scene.spawn(process.execPath, ['-e', 'process.stdin.on("data", () => console.log("ready"))']);
  child.stdin.write('\n');
  await child.nextLine();
  const { data } = JSON.parse((await ask(scene, child.pid)).stdout);
  expect(data).toMatchObject({ catches_sigusr1: true, watched: expect.arrayContaining([0]) });
});
