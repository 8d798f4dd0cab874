import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { execa } from 'execa';
import { leftovers as ask } from '../e2e/support/agent.ts';
import { Scene } from '../e2e/support/scene.ts';
import { inTurns, withScene } from './load.ts';
import { report } from './report.ts';

const COUNTS = { strangers: 500, toolServers: 500, jobs: 450, devServers: 50 };
const LEFTOVERS = COUNTS.toolServers + COUNTS.jobs + COUNTS.devServers;
/** Leftovers pile up as copies of a few commands. No two strangers are alike. */
const COMMANDS_IN_A_PILE = 20;
const pile = (index) => ['sleep', `${3600 + (index % COMMANDS_IN_A_PILE)}`];
const stranger = (index) => ['sleep', `${7200 + index}`];
const listener = () => ['socat', 'TCP-LISTEN:0,bind=127.0.0.1', 'SYSTEM:true'];

/** 1,000 leftovers among 1,500 processes, each with a usual environment and the marks of an agent that has gone. */
async function buildLoad() {
  const scene = new Scene();
  const usual = Object.fromEntries(
    Array.from({ length: 50 }, (_, index) => [`SETTING_${index}`, 'x'.repeat(40)]),
  );
  const start = (count, commandOf, marks, stdio = 'ignore') =>
    Array.from({ length: count }, (_, index) => {
      const [file, ...args] = commandOf(index);
      const child = spawn(file, args, { cwd: scene.home, env: { ...scene.env, ...usual, ...marks }, stdio });
      for (const stream of child.stdio) stream?.destroy();
      return { child, exited: once(child, 'exit') };
    });
  const ofCommand = { GEMINI_CLI: '1', GEMINI_CLI_IN_SHELL: '1' };
  const started = [
    ...start(COUNTS.strangers, stranger, {}),
    ...start(COUNTS.devServers, listener, ofCommand),
    ...start(COUNTS.jobs, pile, ofCommand),
    ...start(COUNTS.toolServers, pile, { GEMINI_CLI: '1' }, 'pipe'),
  ];
  scene.onClose(() => {
    for (const { child } of started) child.kill();
    return Promise.all(started.map(({ exited }) => exited));
  });
  return scene;
}

async function runPeers() {
  const run = execa({ stdio: 'ignore', reject: false });
  await run`ps axeww`;
  await run`lsof -nP -i`;
  await run`${process.execPath} -e 0`;
}

export async function leftovers() {
  await withScene(await buildLoad(), async (scene) => {
    const show = () => scene.honk(['watchdog', 'leftovers', 'show'], { stdout: 'ignore', reject: true });
    const times = await inTurns(11, { honk: show, peer: runPeers });
    report('`leftovers show` from cold, against `ps`, `lsof -i` and Node', { ...times, unit: 'ms' });

    const start = performance.now();
    const { facts } = await ask(scene, 'clean', '--all');
    const took = performance.now() - start;
    const ended = facts.ended.filter(({ success }) => success).length;
    if (ended !== LEFTOVERS) throw new Error(`Honk ended ${ended} of ${LEFTOVERS} leftovers.`);
    report('Ending 1,000 leftovers', { honk: took, unit: 'ms' });
  });
}
