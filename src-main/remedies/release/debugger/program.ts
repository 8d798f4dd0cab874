import path from 'node:path';
import { CALLS } from '../../../processes/reach/linux-watched.ts';
import type { Debugger } from '../../../processes/reach/probe.ts';
import { findHelper } from '../../../system/helper.ts';
import type { Job } from '../job.ts';
import type { Program } from '../run-job.ts';
import darwin from './darwin.py?raw';
import linux from './linux.py?raw';
import take from './take.py?raw';
import view from './view.py?raw';
import withGdb from './with_gdb.py?raw';
import withLldb from './with_lldb.py?raw';

/** They are copied out for each run, so that an upgrade of Honk cannot pull them from under it. */
const SCRIPTS = {
  'take.py': take,
  'view.py': view,
  'linux.py': linux,
  'darwin.py': darwin,
  'with_gdb.py': withGdb,
  'with_lldb.py': withLldb,
};
const IMPORT = 'import sys; sys.path.insert(0, "."); import take';
/** No init files, and none of the scripts that a program or its libraries may bring. */
const ARGUMENTS = {
  gdb: [
    '-nx',
    '-batch',
    '-readnever',
    '-iex',
    'set auto-load off',
    '-ex',
    `python ${IMPORT}, with_gdb; take.run(with_gdb.Gdb)`,
  ],
  lldb: ['--no-lldbinit', '--batch', '--one-line', `script ${IMPORT}, with_lldb; take.run(with_lldb.Lldb)`],
};

export function debuggerProgram({ file }: Debugger, job: Job): Program {
  const name = path.basename(file).includes('lldb') ? 'lldb' : 'gdb';
  const forSystem = process.platform === 'darwin' ? { helper: findHelper() } : { calls: CALLS };
  return {
    name,
    command: [path.resolve(file), ...ARGUMENTS[name]],
    // Nothing of ours, where a variable could name a symbol server or another Python.
    env: { PATH: '/usr/bin:/bin', LC_ALL: 'C', DEVELOPER_DIR: process.env.DEVELOPER_DIR },
    files: { ...SCRIPTS, 'job.json': JSON.stringify({ ...job, ...forSystem }) },
  };
}
