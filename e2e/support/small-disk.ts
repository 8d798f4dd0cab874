import { rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { execa } from 'execa';

export const BLOCK_BYTES = 4096;
const DISK_BYTES = 8 * 1024 * 1024;

/** Puts the scene's whole home on a small disk that only its commands see. From then on they run as that namespace's root. */
export async function moveToSmallDisk(scene) {
  const mount = `mount -t tmpfs -o size=${DISK_BYTES} tmpfs "$HOME" && echo ready && exec sleep 600`;
  const keeper = scene.spawn('unshare', ['--user', '--map-root-user', '--mount', 'sh', '-c', mount]);
  await keeper.nextLine();
  const enter = [
    'nsenter',
    `--target=${keeper.pid}`,
    '--user',
    '--mount',
    '--preserve-credentials',
    'env',
    '-C',
  ];
  const home = `/proc/${keeper.pid}/root${scene.home}`;
  const ballast = `${home}/ballast`;
  const run = (command, folder = '.') =>
    execa(enter[0], [...enter.slice(1), `${scene.home}/${folder}`, ...command], {
      env: scene.env,
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
    });
  const makeRoom = () => rmSync(ballast, { force: true });
  return {
    /** The home, as the test itself reaches it. */
    home,
    run,
    async sh(script, folder) {
      const result = await run(['bash', '-ec', script], folder);
      if (result.failed) throw result;
      return result.stdout;
    },
    makeRoom,
    leave(blocks) {
      makeRoom();
      // Filled and then cut back, since a monitor may write between a count of the room and its use.
      expect(() => writeFileSync(ballast, Buffer.alloc(DISK_BYTES + BLOCK_BYTES))).toThrow('ENOSPC');
      truncateSync(ballast, statSync(ballast).size - blocks * BLOCK_BYTES);
    },
  };
}
