import { tmpdir } from 'node:os';
import { builtScript } from '../../../../system/installation.ts';
import type { Job } from '../job.ts';
import type { Program } from '../run-job.ts';

export function inspectorProgram(job: Job): Program {
  return {
    name: 'Honk’s inspector client',
    command: [process.execPath, builtScript('honk-inspector.mjs')],
    // NODE_OPTIONS is left out, since it could give the client an inspector of its own on the port that is needed.
    env: {
      PATH: process.env.PATH,
      TMPDIR: tmpdir(),
      HONK_HELPER: process.env.HONK_HELPER,
      ELECTRON_RUN_AS_NODE: '1',
    },
    order: job,
  };
}
