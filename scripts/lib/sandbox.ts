import { execa } from 'execa';

// The shell stays as PID 1 to reap orphans. The inner namespace makes the command an ordinary user,
// and its PIDs start above those that unattended cleaning spares.
const SET_UP = `set -e
mount -t devpts -o "newinstance,ptmxmode=0666,mode=620,max=$0" devpts /dev/pts
echo 2000 > /proc/sys/kernel/ns_last_pid
HONK_TEST_SANDBOX=1 unshare --user --map-user=1000 --map-group=1000 "$@"
exit $?`;

/**
 * Wraps a command so that it has its own process table and PTY pool, by default of a Mac's size.
 * It can neither see nor signal anything outside, and everything inside ends with it. Needs no root.
 */
export function sandboxed(command: string[], poolSize = 511): [string, string[]] {
  const namespaces = [
    '--user',
    '--map-root-user',
    '--pid',
    '--fork',
    '--kill-child',
    '--mount',
    '--mount-proc',
  ];
  return ['unshare', [...namespaces, 'bash', '-c', SET_UP, String(poolSize), ...command]];
}

/** Why this machine cannot make a sandbox, or null when it can. */
export async function sandboxObstacle(): Promise<string | null> {
  const { failed, stderr, shortMessage } = await execa(...sandboxed(['true']), { reject: false });
  if (!failed) return null;
  return `${stderr || shortMessage}. On Ubuntu, allow it with: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`;
}
