import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { execa } from 'execa';
import { cachedFolder } from '../lib/cache.ts';
import { DEPENDS, RECOMMENDS } from '../lib/deb.ts';

const RELEASE = 'trixie';
const CUSTOMIZE = 'scripts/machine/customize.sh';
/** The system, the deb and the tests' files take about half. The file is sparse. */
const DISK_SIZE = '4G';

const SYSTEM =
  'linux-image-cloud-amd64 systemd-sysv udev dbus dbus-user-session libpam-systemd openssh-server login procps';
const PASSWORDS = 'polkitd pkexec sudo';
const DESKTOP = 'xvfb xauth x11-utils openbox dunst fonts-dejavu-core';
/** The machine has no network, so it is given what the deb needs: the first of each choice, without its version. */
const FOR_THE_DEB = [...DEPENDS, ...RECOMMENDS].map((entry) => entry.replace(/ .*/, ''));
const PACKAGES = [...`${SYSTEM} ${PASSWORDS} ${DESKTOP} python3`.split(' '), ...FOR_THE_DEB];

/** A folder with the machine's `disk`, `kernel`, `initrd` and ssh `key`. A change of the recipe makes a new one. */
export function ensureImage(): Promise<string> {
  const recipe = [RELEASE, ...PACKAGES, readFileSync(CUSTOMIZE, 'utf8')].join('\n');
  const digest = createHash('sha256').update(recipe).digest('hex');
  return cachedFolder(`machine-${digest.slice(0, 8)}`, buildImage);
}

async function buildImage(folder: string): Promise<void> {
  console.log(`Making an image of Debian ${RELEASE}, once…`);
  const root = `${folder}/root`;
  const run = execa({ stderr: 'inherit' });
  mkdirSync(folder);
  await run`ssh-keygen -q -t ed25519 -N ${''} -f ${folder}/key`;
  // With mounts of its own, an interrupted run leaves none in the folder that the next one deletes.
  await run`unshare --mount mmdebstrap --quiet --variant=minbase --include=${PACKAGES.join(',')} ${RELEASE} ${root}`;
  await run`sh ${CUSTOMIZE} ${root} ${folder}/key.pub`;
  copyFileSync(`${root}/vmlinuz`, `${folder}/kernel`);
  copyFileSync(`${root}/initrd.img`, `${folder}/initrd`);
  await run`mke2fs -q -t ext4 -d ${root} ${folder}/disk ${DISK_SIZE}`;
  rmSync(root, { recursive: true });
}
