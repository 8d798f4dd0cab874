import path from 'node:path';
import { findHelper } from '../../../../system/helper.ts';
import { CALLS } from '../access/linux-watched.ts';
import type { Debugger } from '../access/probe.ts';
import { ORDER_FD, type Job } from '../job.ts';
import type { Program } from '../run-job.ts';
import boot from './boot.py?raw';
import darwin from './darwin.py?raw';
import linux from './linux.py?raw';
import linuxCalls from './linux_calls.py?raw';
import lldbOnLinux from './lldb_on_linux.py?raw';
import take from './take.py?raw';
import view from './view.py?raw';
import withGdb from './with_gdb.py?raw';
import withLldb from './with_lldb.py?raw';

const START = [
  'import json',
  // gdb reads it a second time, when it has started afresh.
  `file = open(${ORDER_FD}, closefd=False)`,
  'file.seek(0)',
  'order = json.load(file)',
  'scope = {}',
  'exec(order["boot"], scope)',
  'scope["boot"](order)',
].join('; ');
/** No init files, and none of the scripts that a program or its libraries may bring. */
const ARGUMENTS = {
  gdb: ['-nx', '-batch', '-readnever', '-iex', 'set auto-load off', '-ex', `python ${START}`],
  lldb: ['--no-lldbinit', '--batch', '--one-line', `script ${START}`],
};
/** By the name of its module, and each after those that it imports. */
const TOOL_SCRIPTS = { gdb: { tool: withGdb }, lldb: { lldb_on_linux: lldbOnLinux, tool: withLldb } };

/** It carries out the first of the jobs, or the one whose position is in HONK_JOB. */
export function debuggerProgram({ file }: Debugger, jobs: Job[]): Program {
  const name = path.basename(file).includes('lldb') ? 'lldb' : 'gdb';
  const isMac = process.platform === 'darwin';
  const system = isMac ? darwin : linux;
  return {
    name,
    command: [path.resolve(file), ...ARGUMENTS[name]],
    // Nothing of ours, where a variable could name a symbol server or another Python.
    env: {
      PATH: '/usr/bin:/bin',
      LC_ALL: 'C',
      PYTHONNOUSERSITE: '1',
      DEVELOPER_DIR: process.env.DEVELOPER_DIR,
    },
    // The scripts go with it, so that an upgrade of Honk cannot pull them from under it.
    order: {
      boot,
      scripts: { view, take, system, linux_calls: linuxCalls, ...TOOL_SCRIPTS[name] },
      jobs: jobs.map((job) => ({ ...job, ...(isMac ? { helper: findHelper() } : { calls: CALLS }) })),
    },
  };
}
