import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';

/** It opens its PTYs, and then waits on its mailbox for each request to quit. */
const APP = `for n in $(seq "$1"); do exec {fd}<>/dev/ptmx; done
trap 'echo signalled >> "$HOME/signals"' TERM HUP INT
echo ready
while read -r answer; do [ "$answer" = quit ] && exit; done <> "$HOME/mailbox"`;

/** A real process in a bundle, with stand-ins for the two macOS programs that quit and reopen it. */
export async function startMacApp(scene, { masters = 9, hasUnsavedWork = false, reopens = true } = {}) {
  const inHome = (...names) => path.join(scene.home, ...names);
  const bundle = inHome('My Apps', 'Claude.app');
  const executable = path.join(bundle, 'Contents/MacOS/Claude');
  mkdirSync(path.dirname(executable), { recursive: true });
  copyFileSync('/bin/bash', executable);
  execaSync('mkfifo', [inHome('mailbox')]);

  mkdirSync(inHome('bin'), { recursive: true });
  const standIn = (name, script) =>
    writeFileSync(inHome('bin', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const answer = hasUnsavedWork ? 'ask' : 'quit';
  standIn('osascript', `echo "$5" >> "$HOME/asked"; echo ${answer} > "$HOME/mailbox"; echo true`);
  standIn('open', reopens ? 'echo "$1 $ELECTRON_RUN_AS_NODE" >> "$HOME/opened"' : 'echo damaged >&2; exit 1');
  scene.env.PATH = `${inHome('bin')}:${scene.env.PATH}`;

  const app = scene.spawn(executable, ['-c', APP, 'Claude', String(masters)]);
  await app.nextLine();
  const noted = (name) => (existsSync(inHome(name)) ? readFileSync(inHome(name), 'utf8').trim() : null);
  return Object.assign(app, { bundle, noted, saveAndQuit: () => writeFileSync(inHome('mailbox'), 'quit\n') });
}
