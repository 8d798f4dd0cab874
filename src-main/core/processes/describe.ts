import { displayCommand, displayText } from '../../contract/text/display-text.ts';
import type { Survey } from '../../features/terminals/assessment/survey.ts';
import { rememberBy } from '../../system/remember.ts';
import { outlineCommand } from './command-outline.ts';
import type { ObservedProcess } from './observation.ts';
import type { Program } from './programs.ts';

const commandsOf = rememberBy(
  ({ argv }: ObservedProcess) => argv,
  (subject) => ({ command: displayCommand(subject.argv), command_outline: outlineCommand(subject) }),
);
const nameOfProgram = rememberBy(
  (program: Program) => program,
  ({ name }) => displayText(name),
);

export function nameOf({ label }: Survey, subject: ObservedProcess): string {
  return nameOfProgram(label(subject));
}

export function nameAndCommand(
  survey: Survey,
  subject: ObservedProcess,
): { name: string; command: string; command_outline: string } {
  const name = nameOf(survey, subject);
  return subject.argv.some(Boolean)
    ? { name, ...commandsOf(subject) }
    : { name, command: name, command_outline: name };
}
