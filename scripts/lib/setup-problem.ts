/** Something about this machine that a person has to put right. Its message is all that they need. */
export class SetupProblem extends Error {}

/** For `catch` at the top of a script. Any other error is a fault of ours, and keeps its stack. */
export function exitOnSetupProblem(error: unknown): never {
  if (!(error instanceof SetupProblem)) throw error;
  console.error(error.message);
  process.exit(1);
}
