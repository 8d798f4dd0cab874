/** An event or a refusal before it is put into words. Code reads these, and never Honk's own sentences. */
export interface Tagged {
  kind: string;
  facts?: unknown;
}

/** For each kind, the function that puts its facts into words. */
export type Phrasebook<Words = string> = Record<string, (facts: never) => Words>;

/** All that a phrasebook has words for. */
export type TaggedIn<Book extends Phrasebook<unknown>> = {
  [Kind in keyof Book & string]: Parameters<Book[Kind]> extends []
    ? { kind: Kind }
    : { kind: Kind; facts: Parameters<Book[Kind]>[0] };
}[keyof Book & string];

export function putInWords<Words>(book: Phrasebook<Words>, { kind, facts }: Tagged): Words {
  const phrase = book[kind];
  if (!phrase) throw new Error(`Honk has no words for "${kind}".`);
  return phrase(facts as never);
}
