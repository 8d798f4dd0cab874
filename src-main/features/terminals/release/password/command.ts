import { userInfo } from 'node:os';
import { findSystemProgram } from '../../../../system/privilege.ts';
import type { JobFiles } from '../job-files.ts';
import { ORDER_FD, REPORT_FD } from '../job.ts';
import type { Program } from '../run-job.ts';

/** Written to the report once the password is accepted, and after each job. JSON never holds one raw. */
export const MARK = '\f';

/**
 * What root is asked to run. Its first step becomes this user again, with the one right to attach, so nothing of
 * Honk's runs as root. One debugger follows another, so that a group of processes takes one password.
 */
export function withRightToAttach({ command, env }: Program, jobCount: number, files: JobFiles): string[] {
  const { uid, gid } = userInfo();
  const asUser = ['--reuid', `${uid}`, '--regid', `${gid}`, '--init-groups'];
  const withCapability = ['--inh-caps', '+sys_ptrace', '--ambient-caps', '+sys_ptrace'];
  const variables = Object.entries(env).flatMap(([name, value]) => (value ? `${name}=${value}` : []));
  return [
    [systemProgram('setpriv'), ...asUser, ...withCapability],
    [systemProgram('env'), '-i', ...variables],
    // In a session of its own, no Ctrl-C or hangup reaches the debugger, nor a signal that sudo passes on.
    [systemProgram('setsid'), '--fork', '--wait'],
    ['/bin/sh', '-c', scriptFor(jobCount, files), 'honk-release'],
    command,
  ].flat();
}

/** Runs its arguments once for each job. */
function scriptFor(jobCount: number, { order, report, errors }: JobFiles): string {
  // pkexec and sudo close our descriptors. So it opens them anew, and does nothing if Honk has gone by then.
  const ours = `/proc/${process.pid}/fd`;
  const jobs = Array.from({ length: jobCount }, (_, index) => index);
  const mark = `printf '\\f' >&${REPORT_FD}`;
  return [
    `exec ${ORDER_FD}<${ours}/${order} ${REPORT_FD}>>${ours}/${report} 2>>${ours}/${errors} </dev/null >/dev/null`,
    'cd /',
    mark,
    `for job in ${jobs.join(' ')}; do HONK_JOB=$job "$@"; ${mark}; done`,
  ].join('; ');
}

function systemProgram(name: string): string {
  const file = findSystemProgram(name);
  if (!file) throw new Error(`${name} is not installed`);
  return file;
}
