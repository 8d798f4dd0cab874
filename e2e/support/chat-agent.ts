import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { HONK, readJsonLines, ROOT } from './scene.ts';
import { until } from './until.ts';

/** Puts fixtures/chat-agent.mjs on the PATH as `claude`, and runs it as the task `demo`. */
export async function runChatAgent(scene, repo, prompt = undefined) {
  mkdirSync(`${scene.home}/bin`);
  symlinkSync(`${ROOT}/e2e/fixtures/chat-agent.mjs`, `${scene.home}/bin/claude`);
  Object.assign(scene.env, { PATH: `${scene.home}/bin:${scene.env.PATH}`, HONK_FOR_AGENT: HONK });
  const flags = prompt === undefined ? [] : ['--prompt', prompt];
  await repo.agency(['run', 'demo', '--agent', 'claude-code', ...flags], { reject: true });

  const heard = (kind) => readJsonLines(`${scene.home}/heard.jsonl`).flatMap((entry) => entry[kind] ?? []);
  return {
    /** Its prompts, the beginnings of those that it has finished, or the keys that answered its dialogs. */
    heard,
    takesUp: (text) => until(() => heard('prompt').some((each) => each.includes(text))),
    /** Ends the turn that `HOLD-name` holds. */
    release: (name) => writeFileSync(`${scene.home}/${name}`, ''),
    send: (...words) => repo.agency(['send', 'demo', ...words]),
  };
}
