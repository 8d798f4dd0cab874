import { execa } from 'execa';

/** Starts a tmux server of the scene's own, with one session, and returns a function that gives it commands. */
export async function startTmux(scene, session, wrapper = []) {
  const options = { env: scene.env, extendEnv: false, cwd: scene.home };
  const command = [...wrapper, 'tmux', '-S', `${scene.home}/tmux`];
  const tmux = async (...args) => (await execa('env', [...command, ...args], options)).stdout;
  await tmux('-f', '/dev/null', 'new-session', '-d', '-s', session, 'bash', '--norc');
  await scene.adopt(Number(await tmux('display', '-p', '#{pid}')));
  return tmux;
}
