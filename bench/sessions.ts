import { writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import pty from 'node-pty';
import { openRepository } from '../e2e/support/repository.ts';
import { HONK, Scene } from '../e2e/support/scene.ts';
import { inTurns, withScene } from './load.ts';
import { report } from './report.ts';

const BARE_NODE = ['-e', '0'];

/**
 * A client on a real PTY, with single keystrokes and then floods of coloured output. A key crosses two Node processes
 * each way: tmux's client hands its terminal to the server, and Node cannot pass a descriptor to an unrelated process.
 */
export function session() {
  return withScene(new Scene(), async (scene) => {
    const repo = await openRepository(scene);
    await repo.run('bench');
    const line = `\x1b[32mcompiled\x1b[0m ${'src/some/module.ts '.repeat(3)}in 12 ms\n`;
    writeFileSync(`${scene.home}/output`, line.repeat(1e8 / line.length));

    const tmuxArgs = ['-S', `${scene.home}/tmux`, '-f', '/dev/null', 'new', 'sh'];
    const clients = {
      honk: openClient(scene, repo.root, process.execPath, [HONK, 'agency', 'attach', 'bench']),
      peer: openClient(scene, repo.root, 'tmux', tmuxArgs),
    };
    const compare = (runs, work, turns) =>
      inTurns(runs, { honk: () => work(clients.honk), peer: () => work(clients.peer) }, turns);
    await delay(1500);

    const echo = await compare(1000, (client) => client.answer('x', 'x'), 10);
    report('Keystroke echo, against tmux', { ...echo, unit: 'ms' });
    await compare(1, (client) => client.answer('\x15echo "re"ady\r', 'ready'));
    const flood = await compare(3, (client) =>
      client.answer(`cat ${scene.home}/output; echo "do"ne\r`, 'done'),
    );
    report('100 MB of output, against tmux', { ...flood, unit: 'ms' });
    await compare(1, (client) => client.exit());
  });
}

export function hook() {
  return withScene(new Scene(), async (scene) => {
    const repo = await openRepository(scene);
    await repo.run('bench');
    const status = async () => JSON.parse((await repo.agency(['status', '--json'])).stdout).facts.tasks[0];
    const env = { AGENCY_WORKTREE_PATH: (await status()).worktree };
    const runNode = (args) => scene.spawn(process.execPath, args, env, 'ignore').exited;

    const times = await inTurns(101, {
      honk: () => runNode([HONK, 'agency', 'hook', 'needs_you']),
      peer: () => runNode(BARE_NODE),
    });
    if ((await status()).attention !== 'needs_you') throw new Error('The hook did not reach the host.');
    report('`agency hook`, against starting bare Node', { ...times, unit: 'ms' });
  });
}

function openClient(scene, cwd, file, args) {
  const client = pty.spawn(file, args, { cwd, env: scene.env, cols: 80, rows: 24 });
  return {
    answer: (keys, expected) =>
      new Promise((resolve) => {
        let tail = '';
        const listener = client.onData((data) => {
          tail = tail.slice(-20) + data;
          if (!tail.includes(expected)) return;
          listener.dispose();
          resolve();
        });
        client.write(keys);
      }),
    exit: () =>
      new Promise((resolve) => {
        client.onExit(resolve);
        client.write('exit\r');
      }),
  };
}
