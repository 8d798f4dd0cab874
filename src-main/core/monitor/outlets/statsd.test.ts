import { expect } from 'vitest';
import { receiveStatsd } from '../../../../e2e/support/loopback.ts';
import { parseStatsdAddress } from '../../../contract/settings/statsd-address.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { Statsd } from './statsd.ts';

const programs = (...values) => ({ name: 'program_ptys', label: 'program', values });

function aimedAt(address) {
  const statsd = new Statsd(() => {});
  statsd.aimAt(address);
  return statsd;
}

test.for([
  ['stats.example', 'stats.example', 8125],
  ['UDP://10.0.0.2:9125/', '10.0.0.2', 9125],
  ['[::1]:9125', '::1', 9125],
])('%s is an address', ([text, host, port]) => {
  expect(parseStatsdAddress(text)).toEqual({ host, port });
});

test('no program’s name can add a metric, and one that has gone is set to zero once', async ({ scene }) => {
  const server = await receiveStatsd(scene);
  const statsd = aimedAt(`localhost:${server.port}`);
  statsd.send(() => [{ name: 'pool_used', value: 12 }, programs(['x:1|c\nevil', 3], ['a.b', 1], ['a b', 2])]);
  statsd.send(() => [programs(['a.b', 5])]);
  await expect.poll(() => server.packets.length).toBe(2);
  statsd.send(() => [programs(['a.b', 6])]);
  await expect
    .poll(() => server.packets)
    .toEqual([
      'honk.pool_used:12|g\nhonk.program_ptys.x_1_c_evil:3|g\nhonk.program_ptys.a_b:3|g',
      'honk.program_ptys.a_b:5|g\nhonk.program_ptys.x_1_c_evil:0|g',
      'honk.program_ptys.a_b:6|g',
    ]);
});

test('many gauges go in packets that each fit a frame', async ({ scene }) => {
  const server = await receiveStatsd(scene);
  const values = Array.from({ length: 60 }, (_, index) => [`${index}${'é'.repeat(3000)}`, index]);
  aimedAt(server.address).send(() => [programs(...values)]);
  await expect.poll(() => server.lines().length).toBe(60);
  expect(Math.max(...server.packets.map((packet) => Buffer.byteLength(packet)))).toBeLessThanOrEqual(1432);
});

test('a server that is not there is a problem until it is back, or StatsD is turned off', async ({
  scene,
}) => {
  const first = await receiveStatsd(scene);
  await first.close();
  const statsd = aimedAt(first.address);
  const gauges = () => [{ name: 'pool_used', value: 1 }];
  statsd.send(gauges);
  await expect.poll(() => statsd.status.problem).toMatch(/\(ECONNREFUSED\)\. Nothing listens/);

  const second = await receiveStatsd(scene, first.port);
  statsd.send(gauges);
  await expect.poll(() => statsd.status).toEqual({ state: 'sending', problem: null });
  expect(second.packets).toEqual(['honk.pool_used:1|g']);
  statsd.aimAt('');
  statsd.send(() => expect.unreachable());
  expect(statsd.status.state).toBe('off');
});
