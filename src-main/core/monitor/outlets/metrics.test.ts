import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { freePort } from '../../../../e2e/support/loopback.ts';
import { INITIAL_SNAPSHOT } from '../../../contract/monitor/snapshot.ts';
import { logTo } from '../../../system/log.ts';
import { liveTest as test } from '../../../testing/live.ts';
import { scanGauges } from './metrics-text.ts';
import { MetricsServer } from './metrics.ts';

async function serve(scene, gauges = () => scanGauges(INITIAL_SNAPSHOT)) {
  const port = await freePort(scene);
  const server = new MetricsServer(gauges, () => {});
  server.listenOn(port);
  scene.onClose(() => server.listenOn(0));
  await expect.poll(() => server.status).toEqual({ state: 'serving', port, problem: null });
  return { port, scrape: () => fetch(`http://127.0.0.1:${port}/metrics`) };
}

test('a failure to gather them is answered and logged, and the next request works', async ({ scene }) => {
  const logged = [];
  logTo((line) => logged.push(line));
  const answers = [[{ name: 'no such name', help: '', value: 1 }], scanGauges(INITIAL_SNAPSHOT)];
  const { scrape } = await serve(scene, () => answers.shift());
  expect((await scrape()).status).toBe(500);
  expect(logged).toEqual([expect.stringContaining('could not answer a request for metrics')]);
  expect(await (await scrape()).text()).toContain('honk_scan_success 0');
});

test('bad requests are refused, and a client may leave half-way', async ({ scene }) => {
  const { port, scrape } = await serve(scene);
  const send = (request) => text(connect(port, '127.0.0.1').end(request));
  expect(await send('nonsense\r\n\r\n')).toMatch(/^HTTP\/1.1 400/);
  expect(await send('GET /metrics HTTP/1.0\r\n\r\n')).toMatch(/^HTTP\/1.1 403/);
  expect(await send('GET //% HTTP/1.1\r\nHost: localhost\r\n\r\n')).toMatch(/^HTTP\/1.1 404/);

  const leaver = connect(port, '127.0.0.1');
  leaver.write('GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n', () => leaver.resetAndDestroy());
  await once(leaver, 'close');
  expect((await scrape()).status).toBe(200);
});
