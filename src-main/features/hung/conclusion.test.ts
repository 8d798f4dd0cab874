import { expect } from 'vitest';
import { liveTest as test } from '../../testing/live.ts';
import { conclude, doingOf } from './conclusion.ts';

test('a process in a loop is called busy, and one that sleeps is not', async ({ scene }) => {
  const conclusionOn = async (work) => {
    const app = scene.spawn('sh', ['-c', `echo ready; ${work}`]);
    await app.nextLine();
    return conclude({ name: 'editor', pid: app.pid, cause: null });
  };
  const [looping, sleeping] = await Promise.all(['while :; do :; done', 'exec sleep 600'].map(conclusionOn));
  expect(looping).toMatch(/^editor is busy computing/);
  expect(sleeping).toMatch(/^editor is waiting, and Honk cannot tell what for/);
});

test('a wait is told by its state and by where the kernel has it', () => {
  const waits = [
    ['D', 'rpc_wait_bit_killable'],
    ['U', ''],
    ['S', 'futex_wait_queue'],
    ['S', 'anon_pipe_read'],
    ['S', '0'],
  ];
  expect(waits.map((each) => doingOf(...each))).toEqual(['storage', 'storage', 'lock', 'program', 'waiting']);
});
