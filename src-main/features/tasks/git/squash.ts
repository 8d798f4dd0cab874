import type { Git } from './git.ts';

// Git keeps no trace of a squash. Left to itself, it would bring back what a task has deleted since, and see a conflict
// wherever the task has changed its own lines again.

/** A base, and the task's commit that was squashed into it, if one was. */
export interface SquashedInto {
  base: string;
  squashed?: string;
}

/** For a trial merge: a stand-in for the base that also has the squashed commit as a parent. */
export async function standInForBase(git: Git, { base, squashed }: SquashedInto): Promise<string> {
  return squashed ? git.makeHiddenCommit(base, [base, squashed]) : base;
}

/** For a real one: lends a git that sees the base itself with that parent. No other git does, and no commit records it. */
export async function knowingSquash<Result>(
  git: Git,
  { base, squashed }: SquashedInto,
  work: (git: Git) => Promise<Result>,
): Promise<Result> {
  if (!squashed) return work(git);
  const replacements = `refs/agency/squashed/${squashed}/`;
  const parents = await git.lines('rev-parse', `${base}^@`);
  await git.run(
    'update-ref',
    `${replacements}${base}`,
    await git.makeHiddenCommit(base, [...parents, squashed]),
  );
  try {
    const variables = { GIT_REPLACE_REF_BASE: replacements, GIT_NO_REPLACE_OBJECTS: undefined };
    return await work(git.withVariables(variables).withSetting('core.useReplaceRefs', 'true'));
  } finally {
    await git.run('update-ref', '-d', `${replacements}${base}`);
  }
}
