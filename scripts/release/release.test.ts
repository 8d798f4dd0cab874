import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { version } from '../../package.json';
import { liveTest as test } from '../../src-main/testing/live.ts';
import { standIns } from '../testing/stand-ins.ts';
import { releaseNotes } from './assemble.ts';
import { tagProblems } from './tag.ts';

const CHANGELOG = '# Changelog\n\n## 1.10.0\n\nNewer.\n\n### To upgrade\n\nRestart.\n\n## 1.1.0\n\nOlder.\n';
const SOURCES = { version: '1.10.0', lockedVersion: '1.10.0', changelog: CHANGELOG };
const REPOSITORY = 'https://forge.invalid/owner/name';
const WORKFLOW = { GITHUB_SERVER_URL: 'https://forge.invalid', GITHUB_REPOSITORY: 'owner/name' };
const TARBALL = `honk-watchdog-${version}.tgz`;
const PACKAGES = ['Honk.AppImage', 'Honk.dmg', TARBALL, 'honk.deb'];

function runStep(name, args, options = {}) {
  const script = path.join(import.meta.dirname, name);
  return execa(path.resolve('node_modules/.bin/tsx'), [script, ...args], { reject: false, ...options });
}

/** A folder as the workflow's last job finds it, with a stand-in for gh. */
function withPackages(scene) {
  const assets = `${scene.home}/release/assets`;
  mkdirSync(assets, { recursive: true });
  for (const name of PACKAGES) writeFileSync(`${assets}/${name}`, `the bytes of ${name}`);
  writeFileSync(`${scene.home}/CHANGELOG.md`, `## ${version}\n\nWhat is new.\n`);
  const { calls } = standIns(scene, { gh: 'cat > "$HOME/notes"' });
  const draft = (args = [], env = WORKFLOW) => runStep('draft.ts', args, { cwd: scene.home, env });
  return { assets, calls, draft };
}

test('a tag has to agree with the version, the lock file and the changelog', () => {
  expect(tagProblems('v1.10.0', SOURCES)).toEqual([]);
  expect(tagProblems('1.10.0', SOURCES)).toEqual([expect.stringContaining('Tag the release v1.10.0')]);
  expect(tagProblems('v1.1', { ...SOURCES, version: '1.1' })).toEqual([
    expect.stringContaining('package-lock.json has 1.10.0'),
    expect.stringContaining('nothing under "## 1.1"'),
  ]);
});

test('this tree can be released under its own version, and no other', async () => {
  expect(await runStep('check.ts', [`v${version}`])).toMatchObject({ exitCode: 0, stderr: '' });
  expect((await runStep('check.ts', ['v0.0.1'])).exitCode).toBe(1);
});

test('the notes are one version’s, with links that work from the release’s page', () => {
  const release = { repository: REPOSITORY, version: '1.10.0' };
  expect(releaseNotes(CHANGELOG, release)).toBe('Newer.\n\n### To upgrade\n\nRestart.');
  expect(releaseNotes('## 1.10.0\n[a](docs/a.md#b) [c](https://c.invalid) [d](#d)', release)).toBe(
    `[a](${REPOSITORY}/blob/v1.10.0/docs/a.md#b) [c](https://c.invalid) [d](#d)`,
  );
});

test('the draft has every package, checksums that hold, and a formula for the npm package', async ({
  scene,
}) => {
  const { assets, calls, draft } = withPackages(scene);
  expect(await draft()).toMatchObject({ exitCode: 0, stderr: '' });
  const files = [...PACKAGES, 'honk-watchdog.rb', 'SHA256SUMS'].map((name) => `release/assets/${name}`);
  expect(calls()).toEqual([
    `gh release create v${version} --draft --verify-tag --repo=${REPOSITORY} --title=Honk ${version} --notes-file=- ${files.join(' ')}`,
  ]);
  expect(readFileSync(`${scene.home}/notes`, 'utf8')).toBe('What is new.');

  const sha256sum = process.platform === 'darwin' ? ['shasum', '-a', '256'] : ['sha256sum'];
  const { stdout: checked } = await execa({ cwd: assets, lines: true })`${sha256sum} -c SHA256SUMS`;
  expect(checked).toHaveLength(files.length - 1);
  const { stdout: sum } = await execa({ cwd: assets })`${sha256sum} ${TARBALL}`;
  expect(readFileSync(`${assets}/honk-watchdog.rb`, 'utf8')).toContain(
    `url "${REPOSITORY}/releases/download/v${version}/${TARBALL}"\n  sha256 "${sum.split(' ')[0]}"`,
  );
});

test('nothing is drafted in a trial, without an address, or with a package missing', async ({ scene }) => {
  const { assets, calls, draft } = withPackages(scene);
  rmSync(`${assets}/Honk.dmg`);
  expect(await draft()).toMatchObject({ exitCode: 1, stderr: 'release/assets has no .dmg.' });
  expect((await draft([], { GITHUB_REPOSITORY: '' })).stderr).toContain('Set GITHUB_SERVER_URL');
  expect((await draft(['--trial'])).stdout).toContain('a release would run');
  expect(calls()).toEqual([]);
});
