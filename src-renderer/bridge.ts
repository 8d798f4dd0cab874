import type { Bridge, RequestName, RequestOf, ResponseOf } from '../src-main/contract/app/ipc.ts';

declare global {
  interface Window {
    honk: Bridge;
  }
}

export type Arguments<Name extends RequestName> = undefined extends RequestOf<Name> ? [] : [RequestOf<Name>];

export async function request<Name extends RequestName>(
  name: Name,
  ...[argument]: Arguments<Name>
): Promise<ResponseOf<Name>> {
  const reply = await window.honk.request(name, argument as RequestOf<Name>);
  if ('error' in reply) throw new Error(reply.error);
  return reply.value;
}

export const { subscribe } = window.honk;
