import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { expect, vi } from 'vitest';
import { answers, startAgent, treeOf } from '../../../../e2e/support/agent.ts';
import { isLinux, isSandboxed } from '../../../../e2e/support/scene.ts';
import { until } from '../../../../e2e/support/until.ts';
import { EVERYTHING } from '../../../contract/monitor/findings.ts';
import { MIB } from '../../../contract/units.ts';
import { Monitor } from '../../../core/monitor/monitor.ts';
import { perform } from '../../../core/operations/operation.ts';
import { loadTable } from '../../../core/operations/table.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { createStateFolder, stateFile } from '../../../system/paths.ts';
import { liveTest } from '../../../testing/live.ts';
import { TERMINALS } from '../../handovers.ts';
import { titleOfTask } from '../../tasks/feature.ts';
import { leftovers } from '../feature.ts';
import { leftoverService } from '../for-tasks.ts';

const test = liveTest.runIf(isLinux);

async function startMonitor(scene) {
  createStateFolder();
  const features = [leftovers(TERMINALS, titleOfTask)];
  const scanner = await createScanner();
  const monitor = new Monitor(scanner, features);
  scene.onClose(() => monitor.stop());
  const table = await loadTable(features);
  const context = { scanner, monitor, features: async () => features, route: 'dashboard' };
  await monitor.rescan();
  return {
    monitor,
    ask: (name, argument) => perform(table, 'dashboard', { name, argument }, context),
    async actions() {
      await monitor.rescan();
      return monitor.snapshot.leftovers.leftovers.map(({ kind, action }) => `${kind} ${action}`).toSorted();
    },
    /** Scans for longer than the grace that these tests set. */
    async outlastGrace() {
      const end = performance.now() + 1500;
      await until(() => monitor.rescan().then(() => performance.now() > end));
      await monitor.rescan();
    },
  };
}

test('a sighting outlasts the monitor, and by default nothing is ended', async ({ scene }) => {
  scene.settings('leftovers.grace_secs = 1');
  const agent = await startAgent(scene, 'codex');
  await agent.toolServer();
  await (await startMonitor(scene)).monitor.stop();
  await agent.quit();

  const { monitor, ask, actions, outlastGrace } = await startMonitor(scene);
  await outlastGrace();
  expect(await actions()).toEqual(['tool_server clean']);
  expect(monitor.snapshot).toMatchObject({
    health: 'ok',
    sections: [{ cleanAll: { request: { mode: 'clean' } } }],
  });
  const latest = (await ask('memoryChart', 3_600_000)).at(-1);
  expect(latest.agents_bytes + latest.leftovers_bytes).toBeGreaterThan(1e6);
});

test('a large agent is named for as long as it is one, though it is no finding', async ({ scene }) => {
  // A machine so small that any Node is a third of it.
  const machine = vi.spyOn(os, 'totalmem').mockReturnValue(8 * MIB);
  syncBuiltinESMExports();
  scene.onClose(() => {
    machine.mockRestore();
    syncBuiltinESMExports();
  });
  const agent = await startAgent(scene);
  const { monitor } = await startMonitor(scene);
  expect(monitor.snapshot.sections).toMatchObject([
    { health: 'attention', findings: [], alarms: [expect.stringMatching(/^claude and what it runs hold/)] },
  ]);

  await agent.quit();
  await monitor.rescan();
  expect(monitor.snapshot.sections).toMatchObject([{ health: 'ok', alarms: [] }]);
});

test.runIf(isSandboxed)(
  'auto-clean ends a proved server, but no job, nothing kept, and nothing in a pause',
  async ({ scene }) => {
    scene.settings('[leftovers]\nauto_clean = true\ngrace_secs = 1');
    const agent = await startAgent(scene);
    const [server, kept, job] = [await agent.toolServer(), await agent.toolServer(), await agent.devServer()];
    const { monitor, ask, actions, outlastGrace } = await startMonitor(scene);
    await monitor.snooze([EVERYTHING], true, 'app');
    await agent.quit();
    await outlastGrace();
    expect(await actions()).toEqual(['job manual', 'tool_server clean', 'tool_server clean']);

    const toKeep = monitor.snapshot.leftovers.leftovers.filter(({ pid }) => pid === kept.pid);
    await ask('keepLeftovers', { targets: toKeep, keep: true });
    await monitor.snooze([EVERYTHING], false, 'app');
    await outlastGrace();
    expect(await actions()).toEqual(['job manual', 'tool_server kept']);
    expect([await treeOf(...server.pids), await answers(job.port)]).toEqual([[], true]);
    expect(scene.audit().map(({ route, pid }) => [route, pid])).toEqual(
      Array(2).fill(['auto-clean', server.pid]),
    );
  },
);

test.runIf(isSandboxed)(
  'what survives auto-clean gets no second signal, though its root has gone',
  async ({ scene }) => {
    scene.settings('[leftovers]\nauto_clean = true\ngrace_secs = 1');
    const agent = await startAgent(scene);
    const wrapper = await agent.server(`sh -c 'trap "" TERM; exec sleep 600'; exit`);
    const { monitor, actions, outlastGrace } = await startMonitor(scene);
    await until(async () => {
      await monitor.rescan();
      return monitor.snapshot.leftovers.agents[0].pids.length === 3;
    });
    await agent.quit();
    await outlastGrace();
    await outlastGrace();
    expect(await actions()).toEqual(['tool_server clean']);
    expect(scene.audit()).toMatchObject([{ event: 'intent', pid: wrapper }, { outcome: 'survived' }]);
  },
);

test('a monitor that cannot write its sightings says so, and watches on', async ({ scene }) => {
  const agent = await startAgent(scene);
  await agent.toolServer();
  mkdirSync(stateFile('seenByMonitor'), { recursive: true });
  const { monitor } = await startMonitor(scene);
  expect(monitor.snapshot).toMatchObject({
    error: null,
    warnings: [expect.stringContaining('cannot be written down')],
  });
});

test('the session host is a witness too, and names an agent that a task has started', async ({ scene }) => {
  const worktree = `${scene.home}/1-demo`;
  const service = leftoverService(TERMINALS);
  const agent = await startAgent(scene, 'claude', 'shop', { AGENCY_WORKTREE_PATH: worktree });
  const server = await agent.toolServer();
  await service.witness();
  expect(await service.find([worktree], process.pid)).toMatchObject([{ pid: agent.pid, state: 'agent' }]);
  expect(await service.find([worktree], server.pid)).toEqual([]);
  await agent.quit();
  expect(await service.find([worktree], process.pid)).toMatchObject([{ pid: server.pid, state: 'clean' }]);
});

test('of a task that runs, it previews what the agent has started, but no shared helper', async ({
  scene,
}) => {
  const worktree = `${scene.home}/1-demo`;
  const task = 'sleep 600 & tail -f /dev/null & ./watchman & wait';
  const host = `import os, pty, sys
if pty.fork()[0] == 0: os.execvpe('sh', ['sh', '-c', '${task}'], {**os.environ, 'AGENCY_WORKTREE_PATH': '${worktree}'})
sys.stdin.read()`;
  writeFileSync(`${scene.home}/honk-sessions`, host);
  writeFileSync(`${scene.home}/watchman`, '#!/bin/sh\necho 1 >helping; read line </dev/tty', { mode: 0o755 });
  scene.settings('leftovers.keep = ["tail"]');
  const { pid } = scene.spawn('python3', [`${scene.home}/honk-sessions`]);
  const service = leftoverService(TERMINALS);
  const found = await until(async () => {
    const now = existsSync(`${scene.home}/helping`) ? await service.find([worktree], process.pid) : [];
    return (
      now
        .map(({ name }) => name)
        .toSorted()
        .join() === 'sleep,tail' && now
    );
  });
  for (const each of await treeOf(pid)) await scene.adopt(each);
  expect(found.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
    { state: 'in_use', obstacle: null },
    { state: 'in_use', obstacle: 'it matches "tail" in leftovers.keep' },
  ]);
});
