export const HOOK_EVENTS = ['needs_you', 'done', 'working'] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];
