import { writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import pty from 'node-pty';
import { openRepository } from '../e2e/support/repository.ts';
import { HONK, Scene } from '../e2e/support/scene.ts';
import { medianMs, report, withScene } from './load.ts';

export function session() {
  return withScene(new Scene(), async (scene) => {
    const repo = await openRepository(scene);
    await repo.run('bench');
    const line = `\x1b[32mcompiled\x1b[0m ${'src/some/module.ts '.repeat(3)}in 12 ms\n`;
    writeFileSync(`${scene.home}/output`, line.repeat(1e8 / line.length));

    const honk = await measure(scene, repo.root, process.execPath, [HONK, 'agency', 'attach', 'bench']);
    const tmux = await measure(scene, repo.root, 'tmux', [
      '-S',
      `${scene.home}/tmux`,
      '-f',
      '/dev/null',
      'new',
      'sh',
    ]);
    report('Keystroke echo, against tmux', { honk: honk.echo, peer: tmux.echo, unit: 'ms', atMost: 2 });
    report('100 MB of output, against tmux', { honk: honk.flood, peer: tmux.flood, unit: 'ms', atMost: 1 });
  });
}

async function measure(scene, cwd, file, args) {
  const client = pty.spawn(file, args, { cwd, env: scene.env, cols: 80, rows: 24 });
  const answer = (keys, expected) =>
    new Promise((resolve) => {
      let tail = '';
      const listener = client.onData((data) => {
        tail = tail.slice(-20) + data;
        if (!tail.includes(expected)) return;
        listener.dispose();
        resolve();
      });
      client.write(keys);
    });
  await delay(1500);
  const echo = await medianMs(1001, () => answer('x', 'x'));
  await answer('\x15echo "re"ady\r', 'ready');
  const flood = await medianMs(1, () => answer(`cat ${scene.home}/output; echo "do"ne\r`, 'done'));
  const exited = new Promise((resolve) => client.onExit(resolve));
  client.write('exit\r');
  await exited;
  return { echo, flood };
}
