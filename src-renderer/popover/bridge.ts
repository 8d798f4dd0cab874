import type {
  PopoverBridge,
  PopoverRequest,
  PopoverRequestName,
  PopoverResponse,
} from '../../src-main/contract/app/popover.ts';

// The preload script is the dashboard's, but the main process answers this page by another table.
const bridge = window.honk as unknown as PopoverBridge;

export async function request<Name extends PopoverRequestName>(
  name: Name,
  argument: PopoverRequest<Name>,
): Promise<PopoverResponse<Name>> {
  const reply = await bridge.request(name, argument);
  if ('error' in reply) throw new Error(reply.error);
  return reply.value;
}

export const { subscribe } = bridge;
