import which from 'which';
import { readText } from '../../../../core/processes/probes/procfs-read.ts';
import { findSystemProgram } from '../../../../system/privilege.ts';
import { hasBit } from './linux-status.ts';

const CAP_SYS_PTRACE = 19;
/** Yama's levels. From `nobody` there is no way back but a reboot. */
const SCOPE = { anyone: 0, nobody: 3 };

/** What Yama asks of a debugger that Honk starts. */
export type YamaRule = 'nothing' | 'capability' | 'forbidden';

export function readYamaRule(): YamaRule {
  // A kernel without Yama has no such file.
  const scope = Number(readText('/proc/sys/kernel/yama/ptrace_scope'));
  if (scope === SCOPE.anyone) return 'nothing';
  if (scope >= SCOPE.nobody) return 'forbidden';
  return hasBit(readText('/proc/self/status'), 'CapEff', CAP_SYS_PTRACE) ? 'nothing' : 'capability';
}

/** Null when a debugger can meet the rule, if need be with a password. */
export function whyYamaForbids(rule: YamaRule): string | null {
  if (rule === 'nothing') return null;
  if (rule === 'forbidden') {
    return 'this system forbids all debugging until the next reboot (kernel.yama.ptrace_scope is 3)';
  }
  const lead = 'this system lets a debugger attach only with a password, and';
  const canAsk = ['pkexec', 'sudo'].some((name) => which.sync(name, { nothrow: true }));
  if (!canAsk) return `${lead} neither pkexec nor sudo is installed to ask for one`;
  return findSystemProgram('setpriv') ? null : `${lead} that takes setpriv (install the package util-linux)`;
}
