import { useCallback, useState } from 'react';
import { promptProblem, type NewTaskParams } from '../../../src-main/contract/sessions/requests.ts';
import type { TaskChoices } from '../../../src-main/contract/sessions/tasks.ts';
import { capitalised } from '../../../src-main/contract/text/display-text.ts';
import { request } from '../../bridge.ts';
import { useSettled } from '../../hooks.ts';
import { slugFor, slugProblem, titleFor, titleProblem } from './naming.ts';

/** A pause in typing, so that half a path is not called missing. */
const SETTLE_MS = 300;

type Values = Record<'folder' | 'prompt' | 'title' | 'slug' | 'base' | 'agent', string>;

interface TaskForm {
  /** What the person chose, and for the rest what follows from that. */
  values: Values;
  problems: Partial<Record<keyof Values, string | null>>;
  choices: TaskChoices | undefined;
  /** Null until it is complete and correct. */
  params: NewTaskParams | null;
  set(name: keyof Values, value: string): void;
  /** The prompt has become a task, so the next form begins empty. */
  forgetPrompt(): void;
}

/** A stray Escape must not cost a long prompt. */
let unsentPrompt = '';

function rememberPrompt(prompt: string): void {
  unsentPrompt = prompt;
}

export function useTaskForm(firstFolder: string): TaskForm {
  const [typed, setTyped] = useState<Partial<Values>>({ folder: firstFolder, prompt: unsentPrompt });
  const { folder = '', prompt = '' } = typed;
  const load = useCallback(
    async () => (folder.trim() ? request('repository', { folder }) : undefined),
    [folder],
  );
  const { value: choices, error, isStale } = useSettled(load, SETTLE_MS);

  const taken = choices?.taken_slugs ?? [];
  const title = typed.title ?? titleFor(prompt);
  const slug = typed.slug ?? slugFor(title.trim(), taken);
  const base = choices?.branches.find((name) => name === typed.base) ?? choices?.default_branch ?? '';
  const agent =
    choices?.agents.find(({ name }) => name === typed.agent)?.name ?? choices?.default_agent ?? '';
  const promptClause = promptProblem(prompt);
  const problems = {
    folder: isStale ? null : error,
    prompt: promptClause && `${capitalised(promptClause)}.`,
    title: titleProblem(title),
    slug: slugProblem(slug.trim(), taken),
  };

  const isComplete = choices !== undefined && !isStale && slug.trim() !== '' && agent !== '';
  const isCorrect = Object.values(problems).every((problem) => !problem);
  const values = { folder, prompt, title, slug, base, agent };
  return {
    values,
    problems,
    choices,
    params: isComplete && isCorrect ? paramsOf(choices.root, values) : null,
    set(name, value) {
      if (name === 'prompt') rememberPrompt(value);
      setTyped((earlier) => ({ ...earlier, [name]: value }));
    },
    forgetPrompt: () => rememberPrompt(''),
  };
}

function paramsOf(root: string, { prompt, title, slug, base, agent }: Values): NewTaskParams {
  return {
    project_root: root,
    slug: slug.trim(),
    title: title.trim() || slug.trim(),
    base_branch: base,
    agent,
    labels: [],
    body: prompt.trim() === '' ? null : prompt,
  };
}
