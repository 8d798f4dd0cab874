import { expect, vi } from 'vitest';
import { serveOnLoopback } from '../../e2e/support/loopback.ts';
import { isAlive } from '../../e2e/support/scene.ts';
import { until } from '../../e2e/support/until.ts';
import { findingsIn } from '../contract/monitor/findings.ts';
import { describePlanEffect, describeQuestion } from '../contract/remedies/plan-wording.ts';
import { describeResult } from '../contract/remedies/wording.ts';
import { Monitor } from '../core/monitor/monitor.ts';
import { perform } from '../core/operations/operation.ts';
import { loadTable } from '../core/operations/table.ts';
import { createScanner } from '../core/processes/scanner.ts';
import { destinationOfAlert, destinationOfFinding } from '../surfaces/app/destinations.ts';
import { glanceOf } from '../surfaces/app/glance.ts';
import { trayMenu } from '../surfaces/app/tray-menu.ts';
import { createStateFolder } from '../system/paths.ts';
import { liveTest as test } from '../testing/live.ts';
import { sleepersIn } from '../testing/toy-feature.ts';
import { FEATURES } from './features.ts';

/** A real monitor and the real table of operations, with one more line in the list of features. */
async function withToy(scene) {
  createStateFolder();
  const features = [...FEATURES, sleepersIn(scene.home)];
  const scanner = await createScanner();
  const monitor = new Monitor(scanner, features);
  scene.onClose(() => monitor.stop());
  const table = await loadTable(features);
  const context = { scanner, monitor, features: async () => features, route: 'dashboard' };
  const ask = (name, argument) => perform(table, 'dashboard', { name, argument }, context);

  const alerts = [];
  monitor.on('alert', (alert) => alerts.push(alert));
  const { pid } = scene.spawn('sleep', ['600']);
  const finding = await until(async () => {
    await monitor.rescan();
    return findingsIn(monitor.snapshot.sections).at(-1);
  });
  return { monitor, ask, alerts, pid, finding };
}

test('a feature from one file reaches every surface, and its remedy the executor', async ({ scene }) => {
  const webhook = await serveOnLoopback(scene, (response) => response.end());
  scene.settings(`[integrations]\nwebhook_url = "${webhook.url}"`);
  const { monitor, ask, alerts, pid, finding } = await withToy(scene);
  const title = `PID ${pid} has overslept`;

  expect([finding.title, monitor.snapshot.health]).toEqual([title, 'attention']);
  expect(glanceOf(monitor.snapshot).sections.at(-1).findings).toMatchObject([
    { title, button: { label: 'Wake…' } },
  ]);
  expect(alerts).toMatchObject([{ title }]);
  await expect.poll(() => webhook.bodies.map(({ text }) => text)).toEqual([`${title}\nIt can be woken.`]);

  const openFinding = vi.fn((key) => destinationOfFinding(key, monitor.snapshot));
  trayMenu(monitor.snapshot, { openFinding })
    .find(({ label }) => label === title)
    .click();
  const { confirm } = openFinding.mock.results[0].value;
  expect(destinationOfAlert(alerts[0], monitor.snapshot)).toMatchObject({ confirm });

  const plan = await ask('plan', confirm);
  expect([describeQuestion(plan), describePlanEffect(plan)]).toEqual([
    'Wake sleep?',
    'This would wake 1 process.',
  ]);
  expect(describeResult(await ask('apply', { plan }))).toBe('Woke 1 process');
  expect(await isAlive(pid)).toBe(false);
  expect(scene.audit()).toMatchObject([
    { event: 'intent', remedy: 'wake', pid, signal: 'SIGTERM' },
    { event: 'outcome', remedy: 'wake', pid, outcome: 'ended' },
  ]);
  const titles = (await ask('activity')).map((row) => row.title);
  expect(titles.toSorted()).toEqual(['A sleeper is gone', `Ended sleep (PID ${pid})`, title]);
});

test('it gets protection, snoozes and its own refusals without a line of its own', async ({ scene }) => {
  const { monitor, ask, finding } = await withToy(scene);
  const other = await scene.holder('server', {});
  const request = { ...finding.choices[0].request };
  request.targets = [...request.targets, { pid: other.pid }];

  scene.settings('[safety]\nprotect = ["sleep"]');
  expect((await ask('plan', request)).skipped).toMatchObject([
    { kind: 'listed', reason: 'it matches "sleep" in your Never end setting (safety.protect)' },
    { kind: 'awake', reason: 'it is server, and not asleep' },
  ]);

  await ask('snooze', { key: finding.snoozeKey, snoozed: true });
  expect(glanceOf(monitor.snapshot).sections.at(-1)).toMatchObject({
    findings: [],
    remark: '1 snoozed sleeper',
  });
});
