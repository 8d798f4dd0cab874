import { existsSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { test } from '../support/app.ts';
import { expectToHavePassed, runSelfTest } from '../support/self-test.ts';
import { expect, needsPrivatePool } from '../support/test.ts';

const DEB = `${process.env.HONK_TEST_INSTALLS}/honk.deb`;
const FILES = `${process.env.HONK_TEST_INSTALLS}/deb`;
/** Its launcher names /opt, so its own goes there, for this one command, which then runs as an ordinary user. */
const WITH_ITS_OPT =
  'mount --bind "$0/opt" /opt && exec unshare --user --map-user=1000 --map-group=1000 "$0/usr/bin/honk" "$@"';

test.skip(!existsSync(DEB), 'needs dpkg-deb');

test('the deb’s command passes its self-test, whatever NODE_OPTIONS says', async ({ scene, desktop }) => {
  needsPrivatePool();
  scene.cli = ['unshare', '--user', '--map-root-user', '--mount', 'sh', '-c', WITH_ITS_OPT, FILES];
  const result = await runSelfTest(scene, { NODE_OPTIONS: '--require /nowhere.js' });
  expectToHavePassed(result);
  expect(result.facts.setting[0]).toContain('the packaged app, on Electron');
  expect(result.statuses.notification).toBe('passed');
  await expect.poll(desktop.notifications).toMatchObject([{ title: 'Honk’s self-test' }]);
});

test('the deb’s files are root’s, only the sandbox is setuid, and its desktop entry leads to them', async () => {
  const { stdout: listing } = await execa({ lines: true })`dpkg-deb --contents ${DEB}`;
  const unusual = listing.filter((line) => !/^(-rw-r--r--|[-d]rwxr-xr-x|lrwxrwxrwx) root\/root /.test(line));
  expect(unusual).toEqual([
    expect.stringMatching(/^-rwsr-xr-x root\/root .* \.\/opt\/Honk\/chrome-sandbox$/),
  ]);

  const entry = readFileSync(`${FILES}/usr/share/applications/honk.desktop`, 'utf8');
  const valueOf = (key) => new RegExp(`^${key}=(.*)`, 'm').exec(entry)[1];
  expect(readFileSync(FILES + valueOf('Exec'), 'utf8')).toContain('exec /opt/Honk/honk-app');
  expect(existsSync(`${FILES}/usr/share/icons/hicolor/512x512/apps/${valueOf('Icon')}.png`)).toBe(true);
});
