import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { promptProblem, type NewTaskParams } from '../../../src-main/contract/tasks/requests.ts';
import type { TaskChoices } from '../../../src-main/contract/tasks/tasks.ts';
import { capitalised } from '../../../src-main/contract/text/display-text.ts';
import { useLatest } from '../../queries.ts';
import { splitFlags } from './flags.ts';
import { slugFor, slugProblem, titleFor, titleProblem } from './naming.ts';

/** A pause in typing, so that half a path is not called missing. */
const SETTLE_MS = 300;

type Values = Record<'folder' | 'prompt' | 'title' | 'slug' | 'base' | 'agent' | 'flags', string>;

interface TaskForm {
  /** What the person chose, and for the rest what follows from that. */
  values: Values;
  problems: Partial<Record<keyof Values, string | null>>;
  choices: TaskChoices | undefined;
  /** The first choices are on their way, which a slow login shell can hold up. */
  isLooking: boolean;
  /** Null until it is complete and correct. */
  params: NewTaskParams | null;
  /** Its agent is installed. Otherwise it can only be a draft. */
  canStart: boolean;
  set(name: keyof Values, value: string): void;
  /** It has become a task, so the next form begins empty, but for its agent. */
  forget(agent: string): void;
}

/** It outlives the dialog and the window, so that a stray Escape or a close costs no long prompt. */
const useTyped = create<Partial<Values>>()(persist(() => ({}), { name: 'unsent-task' }));

const useLastAgent = create<{ name?: string }>()(persist(() => ({}), { name: 'last-agent' }));

function forget(agent: string): void {
  useLastAgent.setState({ name: agent });
  useTyped.setState({}, true);
}

function setTyped(name: keyof Values, value: string): void {
  // A title and a slug that were chosen for one prompt would not suit the next.
  const isStartingOver = name === 'prompt' && value === '';
  if (isStartingOver) useTyped.setState({ title: undefined, slug: undefined });
  useTyped.setState({ [name]: value });
}

export function useTaskForm(firstFolder: string): TaskForm {
  const typed = useTyped();
  const { folder = firstFolder, prompt = '', flags = '' } = typed;
  const lastAgent = useLastAgent(({ name }) => name);
  const options = { settleMs: SETTLE_MS, enabled: folder.trim() !== '' };
  const { value: choices, error, isStale } = useLatest('repository', { folder }, options);

  const taken = choices?.taken_slugs ?? [];
  const title = typed.title ?? titleFor(prompt);
  const slug = typed.slug ?? slugFor(title.trim(), taken);
  const base = choices?.branches.find((name) => name === typed.base) ?? choices?.default_branch ?? '';
  const isInstalled = (wanted: string | null | undefined): boolean =>
    choices?.agents.some(({ name, installed }) => installed && name === wanted) ?? false;
  const suggested = [lastAgent, choices?.default_agent].find(isInstalled);
  const agent = choices?.agents.find(({ name }) => name === typed.agent)?.name ?? suggested ?? '';
  const promptClause = promptProblem(prompt);
  const problems = {
    folder: isStale ? null : error,
    prompt: promptClause && `${capitalised(promptClause)}.`,
    title: titleProblem(title),
    slug: slugProblem(slug.trim(), taken),
  };

  const isComplete = choices !== undefined && !isStale && slug.trim() !== '' && agent !== '';
  const isCorrect = splitFlags(flags) !== null && Object.values(problems).every((problem) => !problem);
  const values = { folder, prompt, title, slug, base, agent, flags };
  return {
    values,
    problems,
    choices,
    isLooking: folder.trim() !== '' && !choices && !problems.folder,
    params: isComplete && isCorrect ? paramsOf(choices.root, values) : null,
    canStart: isInstalled(agent),
    set: setTyped,
    forget,
  };
}

function paramsOf(root: string, { prompt, title, slug, base, agent, flags }: Values): NewTaskParams {
  return {
    project_root: root,
    slug: slug.trim(),
    title: title.trim() || slug.trim(),
    base_branch: base,
    agent,
    agent_args: splitFlags(flags),
    labels: [],
    body: prompt.trim() === '' ? null : prompt,
  };
}
