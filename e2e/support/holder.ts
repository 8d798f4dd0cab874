import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { until } from './until.ts';

const FIXTURE = path.resolve(import.meta.dirname, '../fixtures/holder.mjs');

/** A program with this name that holds PTYs. It talks to the test over its stdio, so it counts as in use. */
export async function startHolder(scene, name, wish, args, env) {
  const child = scene.spawn(process.execPath, [linkAs(scene, name), ...args], {
    ...env,
    HOLD: JSON.stringify(wish),
  });
  child.stderr.on('data', (chunk) => process.stderr.write(chunk));
  const reply = async () => adoptChildren(scene, JSON.parse(await child.nextLine()));
  const more = (extra) => {
    child.stdin.write(`${JSON.stringify(extra)}\n`);
    return reply();
  };
  return Object.assign(child, await reply(), { more, finishExiting: () => child.kill('SIGUSR1') });
}

/** The same with every proof of abandonment: no stdio, no socket, and no work. It talks through files. */
export async function startAbandoned(scene, name, wish) {
  const mailbox = path.join(scene.home, `mailbox-${crypto.randomUUID()}`);
  const env = { HOLD: JSON.stringify(wish), MAILBOX: mailbox };
  // V8 would otherwise wake to collect garbage some seconds after the start.
  const child = scene.spawn(process.execPath, ['--no-memory-reducer', linkAs(scene, name)], env, 'ignore');
  const reply = async (extra) => {
    await until(() => existsSync(`${mailbox}.reply`));
    const answer = JSON.parse(readFileSync(`${mailbox}.reply`, 'utf8'));
    rmSync(`${mailbox}.reply`);
    if (!extra.tick) await comesToRest(child.pid);
    return adoptChildren(scene, answer);
  };
  const more = (extra) => {
    writeFileSync(mailbox, JSON.stringify(extra));
    child.kill('SIGUSR2');
    return reply(extra);
  };
  return Object.assign(child, await reply(wish), { more, finishExiting: () => child.kill('SIGUSR1') });
}

function linkAs(scene, name) {
  const script = path.join(scene.home, name);
  rmSync(script, { force: true });
  symlinkSync(FIXTURE, script);
  return script;
}

async function adoptChildren(scene, reply) {
  await Promise.all(reply.children.map((pid) => scene.adopt(pid)));
  return reply;
}

/** Waits until none of its threads is runnable, or has run since the last look. */
async function comesToRest(pid) {
  if (!existsSync('/proc')) return;
  const read = (id, file) => readFileSync(`/proc/${pid}/task/${id}/${file}`, 'utf8');
  let before;
  await until(() => {
    const threads = readdirSync(`/proc/${pid}/task`);
    const now = threads.map((id) => read(id, 'schedstat')).join();
    const isResting = now === before && threads.every((id) => read(id, 'stat').includes(') S '));
    before = now;
    return isResting;
  });
}
