import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { description, version } from '../../package.json';
import { appLauncher, cliLauncher, SYSTEM_LAUNCHER } from '../../src-main/settings/launchers.ts';

const APP_FOLDER = '/opt/Honk';
const EXECUTABLE = `${APP_FOLDER}/honk-app`;
const APP_LAUNCHER = '/usr/bin/honk-app';

/** Debian 13 and Ubuntu 24.04 renamed these for 64-bit time. */
const RENAMED = [
  'libasound2',
  'libatk-bridge2.0-0',
  'libatk1.0-0',
  'libatspi2.0-0',
  'libcups2',
  'libglib2.0-0',
  'libgtk-3-0',
];
/** What Electron and the native modules link, and libnotify, which Electron loads on use. node-pty sets the C library's version. */
export const DEPENDS = [
  'libc6 (>= 2.28)',
  ...RENAMED.map((name) => `${name}t64 | ${name}`),
  ...`libcairo2 libdbus-1-3 libexpat1 libgbm1 libgcc-s1 libnotify4 libnspr4 libnss3 libpango-1.0-0 libstdc++6 libudev1
    libx11-6 libxcb1 libxcomposite1 libxdamage1 libxext6 libxfixes3 libxkbcommon0 libxrandr2`.split(/\s+/),
  'iproute2', // For `ss`, without which no tool server on sockets is proved stranded.
];
/** For a release, for sessions, for the daemon's notifications, and for opening files. */
export const RECOMMENDS = ['gdb', 'git', 'libnotify-bin', 'xdg-utils'];

/** xz's default level takes minutes longer. */
const COMPRESSIONS = { xz: ['-Zxz', '-z2'], none: ['-Znone'] };

const DESKTOP_ENTRY = `[Desktop Entry]
Type=Application
Name=Honk
Comment=${description}
Exec=${APP_LAUNCHER}
Icon=honk
Terminal=false
Categories=System;Monitor;
StartupWMClass=honk
`;

/**
 * Packs the `dir` build, and returns the file. It has no maintainer scripts: dpkg owns every file, so removal
 * leaves nothing, and the desktop's own triggers notice the entry and the icon.
 */
export async function buildDeb(
  unpacked: string,
  folder: string,
  compression: keyof typeof COMPRESSIONS,
): Promise<string> {
  const root = mkdtempSync(path.join(tmpdir(), 'honk-deb-'));
  try {
    layOut(root, unpacked);
    const { stdout: architecture } = await execa`dpkg --print-architecture`;
    await writeControlFiles(root, architecture);
    await execa`chmod -R u=rwX,go=rX ${root}`;
    // Where user namespaces are forbidden, as on Ubuntu 24.04, Chromium's sandbox needs this helper to be setuid root.
    chmodSync(`${root}${APP_FOLDER}/chrome-sandbox`, 0o4755);
    const file = path.resolve(folder, `honk_${version}_${architecture}.deb`);
    await execa`dpkg-deb --root-owner-group ${COMPRESSIONS[compression]} --build ${root} ${file}`;
    return file;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

function layOut(root: string, unpacked: string): void {
  cpSync(unpacked, root + APP_FOLDER, { recursive: true, verbatimSymlinks: true });
  write(root + SYSTEM_LAUNCHER, cliLauncher(EXECUTABLE), 0o755);
  write(root + APP_LAUNCHER, appLauncher(EXECUTABLE), 0o755);
  write(`${root}/usr/share/applications/honk.desktop`, DESKTOP_ENTRY);
  write(`${root}/usr/share/icons/hicolor/512x512/apps/honk.png`, readFileSync('assets/icon.png'));
  const others = `The licences of Electron and Chromium are in ${APP_FOLDER}.`;
  write(`${root}/usr/share/doc/honk/copyright`, `${readFileSync('LICENSE', 'utf8')}\n${others}\n`);
}

async function writeControlFiles(root: string, architecture: string): Promise<void> {
  const inRoot = execa({ cwd: root });
  const { stdout: size } = await inRoot`du -sk --apparent-size .`;
  const { stdout: sums } = await inRoot`find opt usr -type f -exec md5sum {} +`;
  const fields = {
    Package: 'honk',
    Version: version,
    Architecture: architecture,
    Maintainer: 'The Honk authors',
    'Installed-Size': parseInt(size),
    Depends: DEPENDS.join(', '),
    Recommends: RECOMMENDS.join(', '),
    Section: 'devel',
    Priority: 'optional',
    Description: `watchdog for what coding agents leave behind\n ${description}.\n It has the tray app and the command honk.`,
  };
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}\n`);
  write(`${root}/DEBIAN/control`, lines.join(''));
  write(`${root}/DEBIAN/md5sums`, `${sums}\n`);
}

function write(file: string, content: string | Buffer, mode?: number): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
}
