import { existsSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { liveTest as test } from '../../src-main/testing/live.ts';
import { standIns } from '../testing/stand-ins.ts';
import { installDebianPackages } from './system-packages.ts';

const LOCKED = `echo 'E: Could not get lock /var/lib/apt/lists/lock. It is held by process 77 (apt-get)' >&2; exit 100`;

/** A Debian that has git, and offers gdb and libgtk under its newer name. */
function debian(scene, aptGet, sudo = 'shift; exec "$@"') {
  return standIns(scene, {
    'dpkg-query': 'echo installed git',
    'apt-cache': 'case $2 in gdb | libgtkt64) echo "  Candidate: 1.0" ;; esac',
    'apt-get': aptGet,
    sudo,
  });
}

describe.skipIf(!existsSync('/usr/bin/apt-get'))('on Debian', () => {
  test('a lock that is held for a while is waited for', async ({ scene }) => {
    const { calls, said } = debian(scene, `if mkdir "$HOME/tried-$2"; then ${LOCKED}; fi`);
    expect(await installDebianPackages(['git', 'gdb'])).toBe(true);
    const install = 'apt-get -qq install -y --no-install-recommends gdb';
    const update = 'apt-get -qq update';
    expect(calls().filter((call) => call.startsWith('apt-get'))).toEqual([update, update, install, install]);
    expect(said()).toContain('Another program is using apt');
  });

  test.for([
    [LOCKED, /another program is still using apt:\n.*process 77/],
    ['echo "E: dpkg was interrupted" >&2; exit 100', /apt-get failed:\nE: dpkg was interrupted/],
  ])('a failure of apt is named, with the command to run later (%#)', async ([aptGet, cause], { scene }) => {
    const { said } = debian(scene, aptGet);
    expect(await installDebianPackages(['git', 'gdb', 'libgtk'], 0)).toBe(false);
    expect(said()).toMatch(cause);
    expect(said()).toMatch(/sudo apt-get install gdb libgtkt64$/);
  });

  test('a source that is down does not stop what the old lists offer, nor pass for a package that does not exist', async ({
    scene,
  }) => {
    const { said } = debian(scene, '[ "$2" = install ] || { echo "E: Failed to fetch" >&2; exit 100; }');
    expect(await installDebianPackages(['gdb'])).toBe(true);
    expect(await installDebianPackages(['gdb', 'new'])).toBe(false);
    expect(said()).toContain('E: Failed to fetch');
    expect(said()).not.toContain('offers no package');
  });
});
