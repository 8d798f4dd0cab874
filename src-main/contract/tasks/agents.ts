/** The agent that is none, for trying tasks out or working in one by hand. */
export const STAND_IN_AGENT = 'fake';

/** As a person reads its name. */
export function describeAgent(name: string): string {
  return name === STAND_IN_AGENT ? `${name} (a plain shell, no agent)` : name;
}
