import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, vi } from 'vitest';
import { answers, startAgent, treeOf } from '../../../../e2e/support/agent.ts';
import { isAlive, isLinux, isStopped } from '../../../../e2e/support/scene.ts';
import { until } from '../../../../e2e/support/until.ts';
import { END_LEFTOVERS } from '../../../contract/leftovers/requests.ts';
import { forcePlan } from '../../../contract/remedies/requests.ts';
import { describeResult, notesOnAttempt } from '../../../contract/remedies/wording.ts';
import { apply, followUp, plan } from '../../../core/operations/remedies.ts';
import { createScanner } from '../../../core/processes/scanner.ts';
import { sendSignal } from '../../../core/remedies/signal.ts';
import { beforeScan, liveTest as test } from '../../../testing/live.ts';
import { FEATURES } from '../../features.ts';

async function honk() {
  const context = { scanner: await createScanner(), route: 'test', features: async () => FEATURES };
  const planFor = (pid, mode = 'named') =>
    plan.run({ remedy: END_LEFTOVERS, mode, targets: [{ pid }] }, context);
  const carryOut = (agreed) => apply.run({ plan: agreed }, context);
  return { context, planFor, carryOut, end: async (pid) => carryOut(await planFor(pid)) };
}

/** Leaves a shell script running, once it has written the file `ready`. */
async function leave(scene, script) {
  const agent = await startAgent(scene);
  writeFileSync(`${agent.folder}/job.sh`, script);
  const pid = await agent.job('exec sh job.sh');
  const read = (file) =>
    existsSync(`${agent.folder}/${file}`) && readFileSync(`${agent.folder}/${file}`, 'utf8');
  await until(() => read('ready'));
  await agent.quit();
  return { pid, read };
}

test('any member names the tree, which ends whole, with what it freed measured', async ({ scene }) => {
  const agent = await startAgent(scene);
  const [server, other] = [await agent.devServer(), await agent.devServer()];
  await agent.quit();
  const result = await (await honk()).end(server.pids.at(-1));

  expect(describeResult(result)).toMatch(
    new RegExp(`^Ended 1 leftover, which freed port ${server.port} and \\d+ MB$`),
  );
  expect([await treeOf(...server.pids), await answers(server.port), await answers(other.port)]).toEqual([
    [],
    false,
    true,
  ]);
  const members = server.pids.map((pid) => ({ pid, signal: 'SIGTERM' }));
  expect(scene.audit()).toMatchObject([
    { event: 'intent', members },
    { event: 'outcome', outcome: 'ended', freed_ports: [server.port] },
  ]);
});

test('a child that a supervisor starts on its way out is ended too', async ({ scene }) => {
  const { pid, read } = await leave(
    scene,
    `trap 'sleep 600 & echo $! >late; exit' TERM; sleep 600 & echo 1 >ready; wait`,
  );
  const { attempts } = await (await honk()).end(pid);
  const late = Number(read('late'));
  await scene.adopt(late);
  expect([attempts[0].success, attempts[0].members.at(-1).pid, await isAlive(late)]).toEqual([
    true,
    late,
    false,
  ]);
});

test('but not one that is protected, and then it is no success', async ({ scene }) => {
  scene.settings('safety.protect = ["tail"]');
  const { pid, read } = await leave(
    scene,
    `trap 'tail -f /dev/null & echo $! >late; exit' TERM; sleep 600 & echo 1 >ready; wait`,
  );
  const { attempts } = await (await honk()).end(pid);
  const late = Number(read('late'));
  await scene.adopt(late);
  expect([attempts[0].success, await isAlive(late)]).toEqual([false, true]);
  expect(attempts[0].summary).toContain('left alone');
});

test.runIf(isLinux)('a new copy that has detached itself is named, and not ended', async ({ scene }) => {
  const detach = `setsid sh -c "echo \\$\\$ >late; exec sleep 600" & until test -s late; do :; done; exit`;
  const { pid, read } = await leave(scene, `trap '${detach}' TERM; sleep 600 & echo 1 >ready; wait`);
  const { context, planFor } = await honk();
  const agreed = await planFor(pid);
  // The copy is detached before Honk's first look, as it nearly always is.
  const scanner = beforeScan(context.scanner, 2, () => until(async () => !(await isAlive(pid))));
  const result = await apply.run({ plan: agreed }, { ...context, scanner });
  const late = Number(read('late'));
  await scene.adopt(late);
  expect([result.attempts[0].successors, await isAlive(late)]).toMatchObject([[{ pid: late }], true]);
  expect(describeResult(result)).toContain('a new copy may have started');
});

test('each member gets one signal, and a stopped one is continued', async ({ scene }) => {
  const { pid, read } = await leave(
    scene,
    `sh -c 'trap "echo term >>signals" TERM; echo $$ >ready; while :; do sleep 1; done' & wait`,
  );
  const child = Number(read('ready'));
  sendSignal({ pid: child }, 'SIGSTOP');
  await until(() => isStopped(child));
  const { attempts } = await (await honk()).end(pid);
  expect([await until(() => read('signals')), attempts[0].outcome]).toEqual(['term\n', 'survived']);
});

test('a survivor with no mark is still a leftover, which force ends', async ({ scene }) => {
  const { pid, read } = await leave(
    scene,
    `env -i sh -c 'trap "" TERM; echo $$ >ready; exec sleep 600' & wait`,
  );
  const survivor = Number(read('ready'));
  const { planFor, carryOut } = await honk();
  const polite = await planFor(pid);
  const result = await carryOut(polite);
  expect(result.attempts).toMatchObject([
    {
      success: false,
      survivors: [{ pid: survivor }],
      summary: 'has 1 of its 2 processes still running 3 s after it was asked to end',
    },
  ]);

  const forced = await carryOut(forcePlan(polite, result));
  expect([forced.attempts[0].summary, await isAlive(survivor)]).toEqual(['was forced to quit', false]);
});

test('a tree counts as ended only once its last member has gone', async ({ scene }) => {
  const { pid, read } = await leave(scene, `sh -c 'trap "" TERM; echo $$ >ready; exec sleep 600' & wait`);
  const { context, end } = await honk();
  const [attempt] = (await end(pid)).attempts;
  expect(await followUp.run(attempt, context)).toBeNull();
  sendSignal({ pid: Number(read('ready')) }, 'SIGKILL');
  const late = await until(() => followUp.run(attempt, context));
  expect(late.attempts[0].success).toBe(true);
  expect(late.attempts[0].survivors).toBeUndefined();
});

test('a client that connects after the question makes Honk ask again', async ({ scene }) => {
  const agent = await startAgent(scene);
  const server = await agent.devServer();
  await agent.quit();
  const { planFor, carryOut } = await honk();
  const shown = await planFor(server.pid);

  const client = connect(server.port, '127.0.0.1').on('error', () => {});
  scene.onClose(() => client.destroy());
  client.write('GET / HTTP/1.1\r\nHost: shop\r\n\r\n');
  await once(client, 'data');
  const { revised } = await carryOut(shown);
  expect(revised.targets).toMatchObject([{ caution: `another program is connected to port ${server.port}` }]);
  expect(await answers(server.port)).toBe(true);
});

test('a plan says that a job is still busy', async ({ scene }) => {
  const { pid } = await leave(scene, 'echo 1 >ready; while :; do :; done');
  const { planFor } = await honk();
  // A loaded machine may starve it for one look.
  const [risk] = await until(async () => (await planFor(pid)).targets[0].risks);
  expect(risk).toMatch(/^it is still busy, using \d+% of a core$/);
});

test('a port that another process shares is not called free', async ({ scene }) => {
  const agent = await startAgent(scene);
  const server = await agent.devServer();
  await agent.quit();
  const other = scene.spawn(process.execPath, [
    '-e',
    `require('net').createServer().listen(${server.port}, '::1', () => console.log('up')).on('error', () => console.log('no IPv6'))`,
  ]);
  const isShared = (await other.nextLine()) === 'up';
  const result = await (await honk()).end(server.pid);
  expect(result.freed_ports).toEqual(isShared ? [] : [server.port]);
  expect(notesOnAttempt(result.attempts[0])).toEqual(
    isShared ? [`Something still listens on port ${server.port}.`] : [],
  );
});

test.runIf(isLinux)(
  'a plain clean ends an agent that has outlived its terminal, and nothing else',
  async ({ scene }) => {
    const job = await leave(scene, 'echo 1 >ready; exec sleep 600');
    const outlive = `import os, signal
signal.signal(signal.SIGHUP, lambda *_: None)
master, slave = os.openpty()
report = os.dup(1)
for stream in range(3): os.dup2(slave, stream)
os.close(slave), os.close(master)
os.write(report, b'closed\\n'), os.close(report)
while True: signal.pause()`;
    writeFileSync(`${scene.home}/claude`, outlive);
    const agent = scene.spawn('python3', [`${scene.home}/claude`]);
    await agent.nextLine();

    const { context, carryOut } = await honk();
    const agreed = await until(async () => {
      const made = await plan.run({ remedy: END_LEFTOVERS, mode: 'clean' }, context);
      return made.targets.length > 0 && made;
    });
    const { attempts, skipped } = await carryOut(agreed);
    expect([attempts, skipped]).toMatchObject([[{ pid: agent.pid, success: true }], [{ pid: job.pid }]]);
  },
);

test('a signal that is denied is no success, and frees nothing', async ({ scene }) => {
  const { pid } = await leave(scene, 'echo 1 >ready; exec sleep 600');
  const kill = vi.spyOn(process, 'kill').mockImplementation(() => {
    throw Object.assign(new Error('kill EPERM'), { code: 'EPERM' });
  });
  const result = await (await honk()).end(pid).finally(() => kill.mockRestore());
  expect(result).toMatchObject({
    freed_bytes: 0,
    attempts: [{ outcome: 'denied', summary: 'is still running, and may belong to another user' }],
  });
});

test('a PID that has gone, or is a stranger’s, is only named', async ({ scene }) => {
  const [gone, stranger] = [scene.spawn('true', []), scene.spawn('sleep', ['600'])];
  await gone.exited;
  const request = {
    remedy: END_LEFTOVERS,
    mode: 'named',
    targets: [{ pid: gone.pid }, { pid: stranger.pid }],
  };
  const { targets, skipped } = await plan.run(request, (await honk()).context);
  expect([targets, skipped.map(({ kind }) => kind)]).toEqual([[], ['notRunning', 'stranger']]);
});
