import { writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { freePort } from '../support/loopback.ts';
import { expect, test } from '../support/test.ts';

const TOOLS = process.env.HONK_TEST_PROMETHEUS;

test('a real Prometheus scrapes the daemon, and promtool finds no fault', async ({ scene }) => {
  test.skip(!TOOLS, 'needs Prometheus');
  const [metricsPort, webPort] = [await freePort(scene), await freePort(scene)];
  const awkwardName = 'a"b\\é';
  scene.settings(`[integrations]\nmetrics_port = ${metricsPort}`);
  const agent = await scene.holder('gemini', { masters: 9 });
  await scene.holder(awkwardName, { masters: 2 });
  await scene.startDaemon();

  const job = { job_name: 'honk', static_configs: [{ targets: [`127.0.0.1:${metricsPort}`] }] };
  const config = { global: { scrape_interval: '500ms' }, scrape_configs: [job] };
  writeFileSync(`${scene.home}/prometheus.yml`, JSON.stringify(config));
  const flags = [
    `--config.file=${scene.home}/prometheus.yml`,
    `--storage.tsdb.path=${scene.home}/tsdb`,
    `--web.listen-address=127.0.0.1:${webPort}`,
  ];
  scene.spawn(`${TOOLS}/prometheus`, flags, {}, 'ignore');
  const ask = async (query) => {
    const url = `http://127.0.0.1:${webPort}/api/v1/query?${new URLSearchParams({ query })}`;
    const { data } = await (await fetch(url)).json();
    return data.result.map(({ value }) => Number(value[1]));
  };

  await expect(async () => expect(await ask('up')).toEqual([1])).toPass({
    intervals: [250],
    timeout: 30_000,
  });
  expect(await ask('honk_scan_success')).toEqual([1]);
  expect(await ask('honk_pool_max')).toEqual([scene.cache().pool.max]);
  expect(await ask(`honk_program_ptys{program=${JSON.stringify(awkwardName)}}`)).toEqual([2]);
  expect(await ask('honk_program_ptys{program="gemini"}')).toEqual([9]);
  await agent.more({ masters: 4 });
  await expect.poll(() => ask('honk_program_ptys{program="gemini"}')).toEqual([13]);

  const input = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
  const checked = await execa(`${TOOLS}/promtool`, ['check', 'metrics'], { input, reject: false });
  expect(checked).toMatchObject({ exitCode: 0, stderr: '' });
});
