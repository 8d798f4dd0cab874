import { logFailure } from '../../../system/log.ts';

/** Runs a step of one session, whose failure must not reach the host. Undefined when it failed. */
export function contain<Value>(what: string, step: () => Value): Value | undefined {
  try {
    const value = step();
    if (value instanceof Promise) value.catch((error: unknown) => logFailure(what, error));
    return value;
  } catch (error) {
    logFailure(what, error);
    return undefined;
  }
}
