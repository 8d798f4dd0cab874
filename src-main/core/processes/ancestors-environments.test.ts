import { expect } from 'vitest';
import { isLinux } from '../../../e2e/support/scene.ts';
import { liveTest } from '../../testing/live.ts';
import { ancestorsEnvironments } from './ancestors-environments.ts';
import { readIdentity, readStartId } from './probes/procfs-process.ts';

liveTest.runIf(isLinux)(
  'a process’s variables and identity are read only while it lives',
  async ({ scene }) => {
    const child = scene.spawn('sh', ['-c', 'echo; read line'], { MARK: 'a=b' });
    await child.nextLine();
    const [own, ...above] = ancestorsEnvironments(child.pid);
    expect(own).toMatchObject({ MARK: 'a=b', HOME: scene.home });
    expect(above.slice(1)).toEqual(ancestorsEnvironments());
    expect(readIdentity(child.pid)).toMatchObject({
      startId: readStartId(child.pid),
      argv: ['sh', '-c', 'echo; read line'],
    });

    child.stdin.end();
    await child.exited;
    expect(ancestorsEnvironments(child.pid)).toEqual([]);
    expect(readIdentity(child.pid)).toBeNull();
  },
);
