import { mkdirSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { callRpc } from '../../src-main/system/rpc-client.ts';
import { honkInTerminal } from './terminal.ts';
import { until } from './until.ts';

/** A real git repository in the scene, with a session host of its own. */
export async function openRepository(scene) {
  const root = `${scene.home}/shop`;
  const socket = `${scene.home}/agency.sock`;
  Object.assign(scene.env, { AGENCY_SOCKET: socket, XDG_CONFIG_HOME: `${scene.home}/.config`, PS1: '$ ' });
  mkdirSync(`${root}/.agency`, { recursive: true });
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  const git = async (folder, ...args) =>
    (await execa('git', ['-C', folder, ...identity, ...args], { env: scene.env, extendEnv: false })).stdout;
  await git(root, 'init', '-q', '-b', 'main');
  await git(root, 'commit', '-q', '--allow-empty', '-m', 'Begin');

  const call = (method, params) =>
    callRpc(socket, method, params && { project_root: root, ...params }, 60_000);
  const agency = (args, options) => scene.honk(['agency', ...args], { cwd: root, ...options });
  scene.onClose(() => agency(['daemon', 'stop', '--force']));
  const statusOf = async (slug) =>
    (await call('task.status', {})).tasks.find((task) => task.slug === slug).status;
  return {
    root,
    socket,
    git,
    call,
    agency,
    statusOf,
    becomes: (slug, status) => until(async () => (await statusOf(slug)) === status),
    configure: (text) => writeFileSync(`${root}/.agency/config.toml`, text),
    hostPid: async () => (await call('daemon.status')).pid,
    attach: (slug, { flags = [], ...options } = {}) =>
      honkInTerminal(scene, ['agency', 'attach', slug, ...flags], { cwd: root, ...options }),
    /** Makes and starts a task, and returns its worktree. */
    async run(slug, agent = 'fake') {
      await agency(['new', slug, '--agent', agent], { reject: true });
      await agency(['start', slug], { reject: true });
      return (await agency(['path', slug])).stdout;
    },
  };
}
