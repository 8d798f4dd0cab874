import { execa } from 'execa';
import { until } from './until.ts';

/** Starts a tmux server of the scene's own, with one session, and returns a function that gives it commands. */
export async function startTmux(scene, session, wrapper = []) {
  const options = { env: scene.env, extendEnv: false, cwd: scene.home };
  const command = [...wrapper, 'tmux', '-S', `${scene.home}/tmux`];
  const tmux = async (...args) => (await execa('env', [...command, ...args], options)).stdout;
  await tmux('-f', '/dev/null', 'new-session', '-d', '-s', session, 'bash', '--norc');
  await scene.adopt(Number(await tmux('display', '-p', '#{pid}')));
  return tmux;
}

/** A server whose sessions each have a shell that nobody has touched for an hour. */
export async function startForgottenTmux(scene, [first, ...others], prepare = async () => {}) {
  const tmux = await startTmux(scene, first);
  for (const name of others) await tmux('new-session', '-d', '-s', name, 'bash', '--norc');
  await prepare(tmux);
  for (const name of [first, ...others]) {
    await until(async () => /[$#]$/.test((await tmux('capture-pane', '-p', '-t', `=${name}:0`)).trim()));
  }
  scene.ageTerminals();
  const sessions = async () => (await tmux('list-sessions', '-F', '#S')).split('\n');
  return { tmux, sessions, pid: Number(await tmux('display', '-p', '#{pid}')) };
}
