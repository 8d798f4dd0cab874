import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { cachedFolder, cachePath } from './cache.ts';
import { swiftBuild } from './mac-helper.ts';
import { installDebianPackages, missingPrograms } from './system-packages.ts';

const SWIFT_ROOT = 'swift-trixie';
const SWIFT_PACKAGES = ['swiftlang', 'swiftlang-dev', 'libc6-dev', 'libstdc++-14-dev'];
const C_FOLDER = 'native/Sources/ProcessTable';
const MAC_SOURCES = ['darwin.c', 'darwin_details.c'];
const OUTPUT = path.resolve('native/.build');
const run = execa({ stdio: 'inherit' });

/** The toolchains take 4 GB, so they are fetched only in CI or on request. */
export async function nativeObstacle(requested: boolean): Promise<string | null> {
  if (process.platform === 'darwin') {
    const { failed } = await execa('xcode-select', ['-p'], { reject: false });
    return failed ? 'Run xcode-select --install.' : null;
  }
  const hasSwift = (await missingPrograms(['swift'])).length === 0;
  if (hasSwift) return null;
  const isRoot = process.getuid?.() === 0;
  const isFetched = existsSync(cachePath(SWIFT_ROOT));
  if (isRoot && (isFetched || requested || process.env.CI)) return null;
  return 'They need Swift on the PATH. Or, as root on Debian, `npm test -- native` fetches it.';
}

let swiftRoot: Promise<string | null> | undefined;

/** Gives Swift's own folder, or null if Swift is on the PATH. However often it is asked, it fetches once. */
export function fetchSwift(): Promise<string | null> {
  swiftRoot ??= missingPrograms(['swift']).then((missing) =>
    missing.length > 0 ? cachedFolder(SWIFT_ROOT, installSwift) : null,
  );
  return swiftRoot;
}

/** Builds and tests the Swift package. Returns the helper, as a command that runs on this machine. */
export async function buildAndTestHelper(notRun: string[]): Promise<string> {
  const root = await fetchSwift();
  if (!root) {
    const built = await swiftBuild(['--package-path', 'native']);
    const canTest = process.platform !== 'darwin' || (await hasXcTest());
    if (canTest) await run('swift', ['test', '--package-path', 'native']);
    else notRun.push('`swift test`. It needs Xcode, and not only the Command Line Tools.');
    return built;
  }
  for (const verb of ['build', 'test']) await inRoot(root, ['swift', verb, '--package-path', '/mnt']);
  const helper = `${OUTPUT}/debug/honk-helper`;

  // It needs that system's newer C library, which its loader can supply without the chroot.
  const { stdout } = await execa('find', [
    `${root}/usr`,
    '-name',
    'libswiftCore.so',
    '-o',
    '-name',
    'ld-linux-*.so.?',
    '-type',
    'f',
  ]);
  const files = stdout.split('\n');
  const loader = files.find((file) => file.includes('ld-linux'));
  const libraryPath = files.map((file) => path.dirname(file)).join(':');
  const wrapper = `#!/bin/sh\nexec '${loader}' --library-path '${libraryPath}' '${helper}' "$@"\n`;
  writeFileSync(`${OUTPUT}/run-helper`, wrapper, { mode: 0o755 });
  return `${OUTPUT}/run-helper`;
}

/** XCTest comes with Xcode's macOS platform, which the Command Line Tools lack. */
async function hasXcTest(): Promise<boolean> {
  const { failed } = await execa('xcrun', ['--find', 'xctest'], { reject: false });
  return !failed;
}

/** Zig ships Apple's C headers, so every field and signature is checked, and linked, without a Mac. */
export async function compileAgainstMacHeaders(): Promise<void> {
  if (process.platform === 'darwin') return;
  const zig = (await missingPrograms(['zig'])).length ? await installZig() : 'zig';
  mkdirSync(OUTPUT, { recursive: true });
  for (const architecture of ['aarch64', 'x86_64']) {
    const source = [`-I${C_FOLDER}/include`, ...MAC_SOURCES.map((file) => `${C_FOLDER}/${file}`)];
    const warnings = ['-Wall', '-Wextra', '-Wconversion', '-Werror'];
    await run(zig, [
      'cc',
      '-target',
      `${architecture}-macos.13.0`,
      ...warnings,
      '-shared',
      ...source,
      '-o',
      `${OUTPUT}/${architecture}.dylib`,
    ]);
    console.log(`${MAC_SOURCES.join(' and ')} compile for ${architecture} macOS.`);
  }
}

async function installZig(): Promise<string> {
  const zig = path.join(cachePath('zig'), 'bin/zig');
  if (!existsSync(zig)) {
    await run('micromamba', ['create', '-y', '-q', '-p', cachePath('zig'), '-c', 'conda-forge', 'zig=0.15']);
  }
  return zig;
}

/** Debian 13 is the first with Swift 6, so it goes into a folder of its own. */
async function installSwift(root: string): Promise<void> {
  console.log('Installing Swift into a Debian 13 folder…');
  await installDebianPackages(['debootstrap']);
  await execa('debootstrap', ['--variant=minbase', 'trixie', root]);
  const aptGet = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  // Other suites are printing meanwhile. An error carries the output.
  await inRoot(root, [...aptGet, 'update'], 'pipe');
  await inRoot(root, [...aptGet, 'install', '-y', '--no-install-recommends', ...SWIFT_PACKAGES], 'pipe');
}

/** The mounts live in a namespace of their own, and vanish with the command. */
async function inRoot(root: string, command: string[], stdio: 'inherit' | 'pipe' = 'inherit'): Promise<void> {
  const enter =
    'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && mount --bind native "$0/mnt" && exec chroot "$0" "$@"';
  await run('unshare', ['--mount', 'sh', '-c', enter, root, ...command], {
    env: { HOME: '/root', TMPDIR: '/tmp' },
    stdio,
  });
}
