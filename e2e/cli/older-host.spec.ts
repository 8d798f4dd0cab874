import { behindHandshake } from '../support/older-host.ts';
import { expect, test } from '../support/test.ts';

const RESTART =
  'Honk’s background process for tasks is older than this Honk, and has to be restarted. When its tasks can be stopped, run this in a terminal: honk agency daemon stop; honk agency recover';

for (const protocol of [undefined, 2, 3]) {
  test(`a host of protocol ${protocol ?? 1} lists, attaches and stops, and is asked nothing else`, async ({
    scene,
    repo,
  }) => {
    await repo.run('demo');
    const { env } = await behindHandshake(scene, repo, protocol);
    const agency = (...args) => repo.agency(args, { env });

    expect((await agency('daemon', 'status')).stderr).toBe(RESTART);
    expect((await agency('status')).stdout).toMatch(/1 +demo +Running/);
    const terminal = repo.attach('demo', { env });
    await terminal.shows('$');
    terminal.type('echo $((6 * 7))\r');
    await terminal.shows('42');

    for (const [command, operand] of [
      ['new', 'next'],
      ['logs', 'demo'],
      ['merge', 'demo'],
      ['rm', 'demo'],
    ]) {
      expect(await agency(command, operand)).toMatchObject({
        exitCode: 1,
        stderr: `${command} failed: ${RESTART}`,
      });
    }
    expect((await agency('stop', 'demo')).stdout).toBe('1 demo Stopped');
  });
}

test('a host of this protocol that lacks a method is called older too', async ({ scene, repo }) => {
  await repo.agency(['daemon', 'start']);
  const { env } = await behindHandshake(scene, repo, (await repo.call('daemon.status')).protocol);
  expect((await repo.agency(['new', 'demo'], { env })).stderr).toBe(`new failed: ${RESTART}`);
});
