import type { Bridge, RequestName, RequestOf, Responses } from '../src-main/contract/app/ipc.ts';

declare global {
  interface Window {
    honk: Bridge;
  }
}

type Arguments<Name extends RequestName> = RequestOf<Name> extends undefined ? [] : [RequestOf<Name>];

export async function request<Name extends RequestName>(
  name: Name,
  ...[argument]: Arguments<Name>
): Promise<Responses[Name]> {
  const reply = await window.honk.request(name, argument as RequestOf<Name>);
  if ('error' in reply) throw new Error(reply.error);
  return reply.value;
}

export const { subscribe } = window.honk;
