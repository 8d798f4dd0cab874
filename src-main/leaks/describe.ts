import { displayCommand, displayText } from '../contract/text/display-text.ts';
import type { ObservedProcess } from '../processes/observation.ts';
import type { Program } from '../processes/programs.ts';
import { rememberBy } from '../system/remember.ts';
import type { Survey } from './survey.ts';

const commandOf = rememberBy((argv: string[]) => argv, displayCommand);
const nameOfProgram = rememberBy(
  (program: Program) => program,
  ({ name }) => displayText(name),
);

export function nameOf({ label }: Survey, subject: ObservedProcess): string {
  return nameOfProgram(label(subject));
}

export function nameAndCommand(survey: Survey, subject: ObservedProcess): { name: string; command: string } {
  const name = nameOf(survey, subject);
  return { name, command: commandOf(subject.argv) || name };
}
