import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { execa } from 'execa';
import { until } from './until.ts';

/**
 * Makes a system limit of 4096 out of the test's own files. `wrap` gives a program that runs another in a
 * mount namespace of its own, where those files cover the kernel's counts and /etc/sysctl.d. The `pkexec` on
 * its PATH only records its arguments, and waits to be told how to end.
 */
export async function pretendLimit(scene, used = 3500) {
  const [kernel, kept, bin, record, reply] = ['kernel', 'kept', 'bin', 'asked', 'reply'].map(
    (name) => `${scene.home}/${name}`,
  );
  for (const folder of [kernel, kept, bin]) mkdirSync(folder);
  writeFileSync(`${kernel}/max`, '4096');
  writeFileSync(`${kernel}/nr`, String(used));
  await execa('mkfifo', [reply]);
  const script = (name, text) => {
    writeFileSync(`${bin}/${name}`, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
    return `${bin}/${name}`;
  };
  script(
    'pkexec',
    `echo "$0 $*" > ${record}.new; mv ${record}.new ${record}; read code < ${reply}; exit $code`,
  );
  scene.env.PATH = `${bin}:${scene.env.PATH}`;

  const enter = script(
    'enter',
    `set -e
    mount -t devpts -o newinstance,ptmxmode=0666 devpts /dev/pts
    mount --bind ${kernel} /proc/sys/kernel/pty
    mount --bind ${kept} /etc/sysctl.d
    exec unshare --user --map-user=1000 --map-group=1000 "$@"`,
  );
  const keptFile = `${kept}/90-honk-pty-limit.conf`;
  return {
    wrap: (program) =>
      script('wrapped', `exec unshare --user --map-root-user --mount ${enter} '${program}' "$@"`),
    wasAsked: () => existsSync(record),
    /** Waits for the prompt, does what root would have done, and ends it. Returns the command's words. */
    async answer({ exitCode = 0, max = 0, keep = 0, forget = false } = {}) {
      await until(() => existsSync(record));
      const asked = readFileSync(record, 'utf8').trim();
      rmSync(record);
      if (max) writeFileSync(`${kernel}/max`, String(max));
      if (keep) writeFileSync(keptFile, `kernel.pty.max=${keep}\n`);
      if (forget) rmSync(keptFile);
      await writeFile(reply, `${exitCode}\n`);
      return asked;
    },
  };
}
