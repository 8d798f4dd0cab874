import { mkdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { build, parse } from 'plist';
import { expect } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { liveTest as test } from '../../src-main/testing/live.ts';
import { standIns } from '../testing/stand-ins.ts';
import { inOwnBundle } from './mac-bundle.ts';
import { compileHelper } from './mac-helper.ts';

const readPlist = (file) => parse(readFileSync(file, 'utf8'));

function stockElectron(scene) {
  const contents = `${scene.home}/electron/dist/Electron.app/Contents`;
  for (const folder of ['MacOS', 'Frameworks/A']) mkdirSync(`${contents}/${folder}`, { recursive: true });
  symlinkSync('A', `${contents}/Frameworks/Current`);
  writeFileSync(`${contents}/MacOS/Electron`, 'binary');
  const info = { CFBundleIdentifier: 'com.github.Electron', CFBundleExecutable: 'Electron' };
  writeFileSync(`${contents}/Info.plist`, build(info));
  return { executable: `${contents}/MacOS/Electron`, info: `${contents}/Info.plist` };
}

test('npm start runs a copy of Electron that is signed once, after it has got its own id', async ({
  scene,
}) => {
  const stock = stockElectron(scene);
  const { calls } = standIns(scene, { xattr: '', codesign: 'cp "$5/Contents/Info.plist" "$HOME/signed"' });
  const contents = `${scene.home}/electron/honk-dev/Electron.app/Contents`;
  expect(await inOwnBundle(stock.executable)).toBe(`${contents}/MacOS/Electron`);
  expect(await inOwnBundle(stock.executable)).toBe(`${contents}/MacOS/Electron`);
  expect(calls()).toEqual([
    expect.stringMatching(/^xattr /),
    expect.stringMatching(/^codesign --force --deep --sign - .*Electron\.app$/),
  ]);
  expect(readPlist(`${scene.home}/signed`)).toMatchObject({
    CFBundleIdentifier: 'app.honk.Honk.dev',
    CFBundleExecutable: 'Electron',
  });
  expect(readlinkSync(`${contents}/Frameworks/Current`)).toBe('A');
  expect(readPlist(stock.info).CFBundleIdentifier).toBe('com.github.Electron');
});

test('a copy that could not be signed is never run, and is tried again next time', async ({ scene }) => {
  const { executable } = stockElectron(scene);
  const codesign = 'if mkdir "$HOME/tried"; then echo "no detritus allowed" >&2; exit 1; fi';
  const { said } = standIns(scene, { xattr: '', codesign });
  expect(await inOwnBundle(executable)).toBe(executable);
  expect(said()).toMatch(/no detritus allowed[^]*may not show its notifications/);
  expect(await inOwnBundle(executable)).toContain('honk-dev');
});

/** As Swift 6.4 does, it has one place for the product of every architecture. */
const swift = (defaultWorks) => `
  while [ $# -gt 0 ]; do
    case $1 in
      --package-path) scratch=\${scratch:-$2/.build} ;;
      --scratch-path) scratch=$2 ;;
      --triple) triple=$2 ;;
      --build-system) system=$2 ;;
      --show-bin-path) asks=yes ;;
    esac
    shift
  done
  [ "$system" = native ] || ${defaultWorks} || exit 1
  folder=$scratch/\${system:-out}
  if [ "$asks" ]; then echo "$folder"; else mkdir -p "$folder"; echo "$triple" > "$folder/honk-helper"; fi`;

test.for([true, false])(
  'the helper gets both architectures, if the default build system works: %s',
  async (works, { scene }) => {
    const { calls } = standIns(scene, { swift: swift(works), lipo: 'cat "$2" "$3" > "$5"' });
    await compileHelper(['arm64', 'x86_64'], scene.home);
    const slices = readFileSync(`${scene.home}/dist/native/honk-helper`, 'utf8');
    expect(slices).toBe('arm64-apple-macosx13.0\nx86_64-apple-macosx13.0\n');
    expect(calls().join().includes('--build-system')).toBe(!works);
  },
);

test.for([
  ['NSAppleEventsUsageDescription', 'com.apple.security.automation.apple-events'],
  ['NSMicrophoneUsageDescription', 'com.apple.security.device.audio-input'],
  ['NSCameraUsageDescription', 'com.apple.security.device.camera'],
])('the Mac app has %s with its entitlement, and can still run JavaScript', ([question, entitlement]) => {
  const { mac } = parseYaml(readFileSync('electron-builder.yml', 'utf8'));
  expect(mac.extendInfo[question]).toContain('your tasks');
  expect(readPlist(mac.entitlements)).toMatchObject({
    [entitlement]: true,
    'com.apple.security.cs.allow-jit': true,
  });
});
