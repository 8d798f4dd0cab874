// usage: npm run test:deb [-- DEBIAN_RELEASE]
// Installs the deb with apt in a new Debian system in a folder, uses it as an ordinary user, and removes it.
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { execa } from 'execa';
import { buildEverything } from './lib/build.ts';
import { cachePath } from './lib/cache.ts';
import { buildPackages } from './lib/packaging.ts';
import { installDebianPackages, missingPrograms } from './lib/system-packages.ts';

const [release = 'bookworm'] = process.argv.slice(2);
const root = cachePath('deb-trial');

// The mounts vanish with the namespace, and so does every process. Bound onto itself, the root honours setuid.
const ENTER = `set -e
mount --bind "$0" "$0"
mount -o remount,bind,suid,dev,exec "$0"
mount -t proc proc "$0/proc"
mount -t devpts -o newinstance,ptmxmode=0666,mode=620,max=511 devpts "$0/dev/pts"
mount -t tmpfs tmpfs "$0/dev/shm"
echo 2000 > /proc/sys/kernel/ns_last_pid
chroot "$0" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin sh /trial/as-root.sh
exit $?`;

if (!/^[a-z]+$/.test(release)) fail(`"${release}" is not the name of a Debian release.`);
if (process.platform !== 'linux' || process.getuid?.() !== 0) fail('NOT RUN: this needs root, on Linux.');
await installDebianPackages(['debootstrap']);
if ((await missingPrograms(['debootstrap'])).length > 0) fail('NOT RUN: this needs debootstrap.');

await buildEverything();
const [deb] = (await buildPackages(['deb'])).files;
if (!deb) fail('NOT RUN: no deb could be built.');

console.log(`Installing Debian ${release} in ${root}…`);
rmSync(root, { recursive: true, force: true });
mkdirSync(root, { recursive: true });
await execa('unshare', ['--mount', 'debootstrap', '--variant=minbase', release, root]);
cpSync('scripts/deb-trial', `${root}/trial`, { recursive: true });
cpSync(deb, `${root}/trial/honk.deb`);

const namespaces = ['--pid', '--fork', '--kill-child', '--mount', '--mount-proc'];
const { failed } = await execa('unshare', [...namespaces, 'sh', '-c', ENTER, root], {
  stdio: ['ignore', 'inherit', 'inherit'],
  reject: false,
});
if (failed) fail(`The deb failed its trial. The system is in ${root}.`);
cpSync(`${root}/home/user/screen.png`, 'test-results/screens/deb.png');
console.log(`The deb passed. See test-results/screens/deb.png. ${root} may be deleted.`);
// electron-builder leaves handles open.
process.exit(0);

function fail(message: string): never {
  console.error(`\n!!! ${message}`);
  process.exit(1);
}
