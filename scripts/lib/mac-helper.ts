import { mkdirSync } from 'node:fs';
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
  // One architecture at a time, since building both at once needs all of Xcode.
  const slices: string[] = [];
  const ownArchitecture = process.arch === 'arm64' ? 'arm64' : 'x86_64';
  const architectures = universal ? ['arm64', 'x86_64'] : [ownArchitecture];
  for (const architecture of architectures) {
    const build = [
      'build',
      '--package-path',
      'native',
      '-c',
      'release',
      '--triple',
      `${architecture}-apple-macosx13.0`,
    ];
    await execa('swift', build, { stdio: 'inherit' });
    const { stdout: folder } = await execa('swift', [...build, '--show-bin-path']);
    slices.push(`${folder}/honk-helper`);
  }
  mkdirSync('dist/native', { recursive: true });
  await execa('lipo', ['-create', ...slices, '-output', 'dist/native/honk-helper']);
  return true;
}
