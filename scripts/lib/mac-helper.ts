import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';

/** Builds the helper into dist/native on a Mac that has Swift. Returns whether it did. */
export async function buildMacHelper({ universal = false } = {}): Promise<boolean> {
  if (process.platform !== 'darwin') return false;
  // /usr/bin/swift is always there, and opens an installer when the tools are not.
  if ((await execa('xcode-select', ['-p'], { reject: false })).failed) {
    console.warn(
      'Swift is missing, so Honk will scan through lsof and cannot see hung apps. To get it: xcode-select --install',
    );
    return false;
  }
  const ownArchitecture = process.arch === 'arm64' ? 'arm64' : 'x86_64';
  await compileHelper(universal ? ['arm64', 'x86_64'] : [ownArchitecture], '.');
  return true;
}

/** From `native` to `dist/native`, under `root`. */
export async function compileHelper(architectures: string[], root: string): Promise<void> {
  const source = path.join(root, 'native');
  const slices: string[] = [];
  // One at a time, since building both at once needs all of Xcode.
  for (const architecture of architectures) {
    // From 6.4, Swift puts every architecture's product at the same place in its folder.
    const folder = ['--scratch-path', path.join(source, '.build', architecture)];
    const target = ['-c', 'release', '--triple', `${architecture}-apple-macosx13.0`];
    slices.push(await swiftBuild(['--package-path', source, ...folder, ...target]));
  }
  mkdirSync(path.join(root, 'dist/native'), { recursive: true });
  await execa('lipo', ['-create', ...slices, '-output', path.join(root, 'dist/native/honk-helper')]);
}

/** Builds the helper, and gives its path. */
export async function swiftBuild(flags: string[]): Promise<string> {
  const build = ['build', ...flags];
  const { failed } = await execa('swift', build, { stdio: 'inherit', reject: false });
  if (failed) {
    // The default of 6.4 may not start without Xcode. The older one is deprecated, so it comes second.
    console.warn('Trying again with Swift’s older build system…');
    build.push('--build-system', 'native');
    await execa('swift', build, { stdio: 'inherit' });
  }
  const { stdout: folder } = await execa('swift', [...build, '--show-bin-path']);
  return path.join(folder, 'honk-helper');
}
