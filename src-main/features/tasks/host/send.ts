import { promptProblem } from '../../../contract/tasks/requests.ts';
import type { Sent } from '../../../contract/tasks/steering.ts';
import { refusal } from '../refusals/refusal.ts';
import { asPlainText } from '../terminal/paste.ts';
import type { Run } from './run.ts';

export interface SendWish {
  text: string;
  force?: boolean | null;
  start?: boolean | null;
  wait?: boolean | null;
  timeout_secs?: number | null;
  /** For the agent, if it has to be started. */
  env: NodeJS.ProcessEnv;
  /** It aborts when the caller has gone. A prompt that has not been typed by then is dropped. */
  hangup?: AbortSignal;
}

/** The text as an agent gets it, or a refusal. */
export function promptFrom(given: string): string {
  const text = asPlainText(given);
  const problem = text === '' ? 'there is no text to send' : promptProblem(text);
  if (problem) throw refusal('badParams', { cause: problem });
  return text;
}

export async function sendTo(run: Run, { text, force, hangup }: SendWish): Promise<Sent> {
  await run.prompter.deliver({ text, force: force ?? false, signal: hangup ?? new AbortController().signal });
  return { ...run.brief, attention: run.session.attention, notes: [] };
}
