// The operations that talk to a task's agent, or watch it.

export * from './start.ts';
export * from './leave-stopped.ts';
export * from './recover.ts';
export * from './send.ts';
export * from './shell.ts';
export * from './wait.ts';
