import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { execa, type ResultPromise } from 'execa';

const LOOPBACK = '127.0.0.1';
const MEMORY_MIB = 3072;
/** Room for the deb, which is not compressed. The file is sparse. */
const PAYLOAD_SIZE = '1G';

/**
 * Starts the image under software emulation, with the files of `folder`/payload on its second disk, and writes
 * `folder`/ssh_config. Nothing that it does reaches the image. It has no network but that one port on loopback.
 */
export async function startMachine(
  image: string,
  folder: string,
  log: string,
): Promise<{ qemu: ResultPromise }> {
  await execa`mke2fs -q -t ext4 -d ${folder}/payload ${folder}/payload.disk ${PAYLOAD_SIZE}`;
  const port = await findFreePort();
  writeFileSync(`${folder}/ssh_config`, sshConfig(image, port));
  const options = [
    // A newer processor's vector instructions are slower to emulate than to do without.
    ['-accel', 'tcg', '-cpu', 'Nehalem', '-smp', '2', '-m', String(MEMORY_MIB)],
    ['-nodefaults', '-display', 'none', '-serial', `file:${log}`, '-device', 'virtio-rng-pci'],
    ['-kernel', `${image}/kernel`, '-initrd', `${image}/initrd`],
    ['-append', 'root=/dev/vda rw console=ttyS0 mitigations=off quiet'],
    ['-drive', `file=${image}/disk,format=raw,if=virtio,snapshot=on`],
    ['-drive', `file=${folder}/payload.disk,format=raw,if=virtio,readonly=on`],
    ['-netdev', `user,id=net,restrict=on,hostfwd=tcp:${LOOPBACK}:${port}-:22`],
    ['-device', 'virtio-net-pci,netdev=net,romfile='],
  ];
  // The kernel ends it if this process is killed outright.
  const command = ['--pdeathsig', 'TERM', 'qemu-system-x86_64', ...options.flat()];
  return { qemu: execa('setpriv', command, { stdin: 'ignore', stderr: 'inherit', reject: false }) };
}

function sshConfig(image: string, port: number): string {
  return `HostName ${LOOPBACK}
Port ${port}
IdentityFile "${image}/key"
IdentitiesOnly yes
IdentityAgent none
BatchMode yes
StrictHostKeyChecking no
UserKnownHostsFile /dev/null
LogLevel error
# A reboot may drop a connection without a word, and only traffic finds that out.
ServerAliveInterval 5
ServerAliveCountMax 60
# The default exchange costs the emulated processor seconds at each login.
KexAlgorithms curve25519-sha256
`;
}

async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
