import { userInfo } from 'node:os';
import { findSystemProgram } from '../../../../system/privilege.ts';
import { ORDER_FD, REPORT_FD } from '../job.ts';
import type { Program } from '../run-job.ts';

/** Written to the report once the password is accepted, and after each job. JSON never holds one raw. */
export const MARK = '\f';

/** pkexec and sudo pass on only stdin, stdout and stderr, so the order and the report come as those. */
const RUN_EACH_JOB = [
  `exec ${ORDER_FD}<&0 ${REPORT_FD}>&1 </dev/null >/dev/null`,
  'cd /',
  'jobs=$1',
  'shift',
  `mark() { printf '\\f' >&${REPORT_FD}; }`,
  'mark',
  'for job in $jobs; do HONK_JOB=$job "$@"; mark; done',
].join('; ');

/**
 * What root is asked to run. Its first step becomes this user again, with the one right to attach, so nothing of
 * Honk's runs as root. One debugger follows another, so that a group of processes takes one password.
 */
export function withRightToAttach({ command, env }: Program, jobCount: number): string[] {
  const { uid, gid } = userInfo();
  const asUser = ['--reuid', `${uid}`, '--regid', `${gid}`, '--init-groups'];
  const withCapability = ['--inh-caps', '+sys_ptrace', '--ambient-caps', '+sys_ptrace'];
  const variables = Object.entries(env).flatMap(([name, value]) => (value ? `${name}=${value}` : []));
  const jobs = Array.from({ length: jobCount }, (_, index) => index).join(' ');
  return [
    [systemProgram('setpriv'), ...asUser, ...withCapability],
    [systemProgram('env'), '-i', ...variables],
    // In a session of its own, no Ctrl-C or hangup reaches the debugger, nor a signal that sudo passes on.
    [systemProgram('setsid'), '--fork', '--wait'],
    ['/bin/sh', '-c', RUN_EACH_JOB, 'honk-release', jobs],
    command,
  ].flat();
}

function systemProgram(name: string): string {
  const file = findSystemProgram(name);
  if (!file) throw new Error(`${name} is not installed`);
  return file;
}
