import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { execa } from 'execa';
import { ROOT } from './scene.ts';
import { until } from './until.ts';

/** Listens on the port that it is given, or on any, and then writes that port into a file. */
const DEV_SERVER = `const [file, port] = process.argv.slice(2);
const server = require('node:http').createServer((_request, response) => response.end('shop'));
server.listen(Number(port), '127.0.0.1', () => require('node:fs').writeFileSync(file, String(server.address().port)));`;
/** A timer keeps it alive after its input has ended. */
const STICKY_SERVER = `require('node:fs').writeFileSync(process.argv[2], String(process.pid));
process.stdin.resume();
setInterval(() => {}, 60_000);`;

/** Starts fixtures/agent.mjs as `claude`, `gemini` or `codex`, in a git repository of this name. */
export async function startAgent(scene, name = 'claude', project = 'shop', env = {}) {
  const folder = path.join(scene.home, project);
  await execa('git', ['init', '--quiet', folder]);
  const script = path.join(scene.home, 'agents', name);
  mkdirSync(path.dirname(script), { recursive: true });
  writeFileSync(path.join(scene.home, 'agents/package.json'), '{"type": "module"}');
  copyFileSync(path.join(ROOT, 'e2e/fixtures/agent.mjs'), script);
  const child = scene.spawn('sh', ['-c', 'cd "$0" && exec "$@"', folder, process.execPath, script], env);
  await child.nextLine();

  const roots = [];
  const adoptAll = async () => {
    for (const pid of await treeOf(...roots)) await scene.adopt(pid);
  };
  const start = async (request) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const pid = Number(await child.nextLine());
    roots.push(pid);
    await adoptAll();
    return pid;
  };
  /** Runs one of the scripts above under a wrapper, and waits for the number that it writes. */
  const startScript = async (kind, file, source, argument = '') => {
    const report = path.join(scene.home, `report-${crypto.randomUUID()}`);
    writeFileSync(path.join(folder, file), source);
    const pid = await start({ [kind]: `node ${file} ${report} ${argument}; exit` });
    const reported = await until(() => existsSync(report) && Number(readFileSync(report, 'utf8')));
    await adoptAll();
    return { pid, pids: await treeOf(pid), reported };
  };

  return {
    pid: child.pid,
    folder,
    /** A shell command, in the background. Gives its PID. */
    job: (command) => start({ job: command }),
    /** A child whose input and output lead to the agent. Gives its PID. */
    server: (command) => start({ server: command }),
    async devServer(port = 0) {
      const { reported, ...tree } = await startScript('job', 'dev-server.cjs', DEV_SERVER, port);
      return { ...tree, port: reported };
    },
    toolServer: () => startScript('server', 'docs-mcp.cjs', STICKY_SERVER),
    /** Whatever has started under its jobs and servers by now ends with the test. */
    adoptAll,
    async quit() {
      await adoptAll();
      child.stdin.end();
      await child.exited;
    },
  };
}

/** These processes, if they live, and all their descendants, read with none of Honk's code. */
export async function treeOf(...roots) {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'stat=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/));
  const living = rows.filter(([, , state]) => !state.startsWith('Z')).map((row) => row.map(Number));
  const found = new Set(roots.filter((root) => living.some(([pid]) => pid === root)));
  for (const parent of found) {
    for (const [pid, parentPid] of living) if (parentPid === parent) found.add(pid);
  }
  return [...found];
}

export function answers(port) {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1');
    socket.on('connect', () => socket.end(() => resolve(true))).on('error', () => resolve(false));
  });
}

/** Runs `honk watchdog leftovers … --json`. */
export async function leftovers(scene, ...args) {
  const { stdout, exitCode } = await scene.honk(['watchdog', 'leftovers', ...args.map(String), '--json']);
  return { ...JSON.parse(stdout), exitCode };
}
