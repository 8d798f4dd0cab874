import { execa } from 'execa';

const MAC_POOL = 511;
const NAMESPACES = [
  '--user',
  '--map-root-user',
  '--pid',
  '--fork',
  '--kill-child',
  '--mount',
  '--mount-proc',
];

// The shell stays as PID 1 to reap orphans. The inner namespace makes the command an ordinary user,
// and its PIDs start above those that unattended cleaning spares.
const SET_UP = `set -e
mount -t devpts -o "newinstance,ptmxmode=0666,mode=620,max=$0" devpts /dev/pts
echo 2000 > /proc/sys/kernel/ns_last_pid
HONK_TEST_SANDBOX=1 unshare --user --map-user=1000 --map-group=1000 "$@"
exit $?`;

// The kernel counts the PTYs outside too, which Honk would report as out of its sight.
const HIDE_THE_REST = `set -e
ip link set lo up
zero=$(mktemp)
echo 0 > "$zero"
mount --bind "$zero" /proc/sys/kernel/pty/nr
rm "$zero"
`;

/**
 * Wraps a command so that it has its own process table and PTY pool, by default of a Mac's size.
 * It can neither see nor signal anything outside, and everything inside ends with it. Needs no root.
 */
export function sandboxed(command: string[], poolSize = MAC_POOL): [string, string[]] {
  return ['unshare', [...NAMESPACES, 'bash', '-c', SET_UP, String(poolSize), ...command]];
}

/** A sandbox that also has its own ports and no sign of what is outside, so that Honk says the same on every machine. */
export function asWholeMachine(command: string[]): [string, string[]] {
  return [
    'unshare',
    [...NAMESPACES, '--net', 'bash', '-c', HIDE_THE_REST + SET_UP, String(MAC_POOL), ...command],
  ];
}

/** Why this machine cannot make a sandbox, or null when it can. */
export async function sandboxObstacle(): Promise<string | null> {
  const { failed, stderr, shortMessage } = await execa(...sandboxed(['true']), { reject: false });
  if (!failed) return null;
  return `${stderr || shortMessage}. On Ubuntu, allow it with: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`;
}
