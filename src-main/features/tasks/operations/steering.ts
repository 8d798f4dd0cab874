// The operations that talk to a task's agent, or watch it.

export * from './start.ts';
