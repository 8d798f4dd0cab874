import { JSONRPCErrorException } from 'json-rpc-2.0';

const CODES = {
  file: -32000,
  taskNotFound: -32001,
  repository: -32002,
  baseBranch: -32003,
  transition: -32004,
  wouldLoseWork: -32005,
  spawn: -32006,
  leftovers: -32007,
  merge: -32008,
  attach: -32010,
  read: -32011,
  input: -32012,
  resize: -32013,
  params: -32602,
} as const;
export type Refusal = keyof typeof CODES;

/** `plain` is the sentence for the app, where the message is fixed by the wire format or names a flag. */
export function refusal(kind: Refusal, message: string, plain?: string): JSONRPCErrorException {
  return new JSONRPCErrorException(message, CODES[kind], plain ? { plain } : undefined);
}

export function isRefusal(error: unknown, kind: Refusal): error is JSONRPCErrorException {
  return error instanceof JSONRPCErrorException && error.code === CODES[kind];
}
