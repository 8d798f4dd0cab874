import { JSONRPCErrorException } from 'json-rpc-2.0';
import { putInWords, type Phrasebook, type Tagged } from '../../../contract/text/phrasebook.ts';
import { GROUPS } from './messages.ts';

type Group = keyof typeof GROUPS;
type KindsIn<Name> = Name extends Group ? keyof (typeof GROUPS)[Name]['messages'] : never;
type PhraseIn<Messages, Kind> = Messages extends unknown ? Messages[Kind & keyof Messages] : never;
export type RefusalKind = KindsIn<Group>;
/** The facts of a kind as a list of arguments, which is empty for a kind that has none. */
type ArgumentsOf<Kind> = Parameters<
  Extract<PhraseIn<(typeof GROUPS)[Group]['messages'], Kind>, Phrasebook[string]>
>;

/** One surface's own words for some of the refusals. */
export type Rewording = { [Kind in RefusalKind]?: (...facts: ArgumentsOf<Kind>) => string };

/** An error whose `data` is `{kind, facts}`, in this process and across the wire. */
export function refusal<Kind extends RefusalKind>(kind: Kind, ...[facts]: ArgumentsOf<Kind>): Error {
  const group = Object.values(GROUPS).find(({ messages }) => kind in messages);
  const data = { kind, facts: facts ?? {} };
  const message = putInWords(group?.messages ?? {}, data);
  if (group?.code) return new JSONRPCErrorException(message, group.code, data);
  return Object.assign(new Error(message), { data });
}

export function isRefusal<Kind extends RefusalKind>(
  error: unknown,
  kind: Kind,
): error is Error & { data: { facts: ArgumentsOf<Kind>[0] } } {
  return refusalIn(error)?.kind === kind;
}

/** Unlike `isRefusal`, it also works on the errors of an older host, which have a code and no kind. */
export function hasCodeOf(error: unknown, group: Group): boolean {
  return error instanceof JSONRPCErrorException && error.code === GROUPS[group].code;
}

/** Null when the error is no refusal, or the surface has no words of its own for it. */
export function reword(error: unknown, words: Rewording): string | null {
  const found = refusalIn(error);
  return found && found.kind in words ? putInWords(words as Phrasebook, found) : null;
}

export function refusalIn(error: unknown): Tagged | null {
  const { data } = Object(error) as { data?: Partial<Tagged> };
  return data?.kind ? { kind: data.kind, facts: data.facts } : null;
}
