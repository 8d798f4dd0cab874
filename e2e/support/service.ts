import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { shellText } from '../../src-main/contract/text/shell.ts';
import { ROOT } from './scene.ts';

const STAND_IN = path.join(ROOT, 'e2e/fixtures/service_manager.py');
export const PYTHON = '/usr/bin/python3';

/** Puts stand-ins at the head of the scene's PATH, so that no command can reach a real service manager. */
export function useStandInManager(scene, { platform = 'linux', alsoOnPath = [] } = {}) {
  const folder = path.join(scene.home, 'manager');
  mkdirSync(folder);
  for (const name of ['systemctl', 'loginctl', 'launchctl']) {
    const script = `#!/bin/sh\nMANAGER_STATE=${shellText([folder])} exec ${shellText([PYTHON, STAND_IN, name])} "$@"\n`;
    writeFileSync(path.join(folder, name), script, { mode: 0o755 });
  }
  scene.env.PATH = [folder, ...alsoOnPath].join(':');
  if (platform !== process.platform) {
    // Only the CLI believes this. A service gets its environment from its file.
    writeFileSync(
      `${folder}/platform.cjs`,
      `Object.defineProperty(process, 'platform', { value: '${platform}' });`,
    );
    scene.env.NODE_OPTIONS = `--require ${folder}/platform.cjs`;
  }
  scene.onClose(() => existsSync(`${scene.state}/daemon.sock`) && scene.pty('daemon', '--stop'));

  const read = (name) => (existsSync(`${folder}/${name}`) ? readFileSync(`${folder}/${name}`, 'utf8') : null);
  return {
    folder,
    read,
    set: (name, text = '') => writeFileSync(`${folder}/${name}`, text),
    pid: () => Number(read('pid')) || null,
  };
}
