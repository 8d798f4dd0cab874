// Every export is an operation. The core's table and the session host load this; a command imports only its own.

export * from './operations/changes.ts';
export * from './operations/connection.ts';
export * from './operations/environment.ts';
export * from './operations/hook.ts';
export * from './operations/leftovers.ts';
export * from './operations/list.ts';
export * from './operations/merge.ts';
export * from './operations/new.ts';
export * from './operations/projects.ts';
export * from './operations/prompt.ts';
export * from './operations/pty.ts';
export * from './operations/remove.ts';
export * from './operations/repository.ts';
export * from './operations/restart.ts';
export * from './operations/restore.ts';
export * from './operations/running.ts';
export * from './operations/screen.ts';
export * from './operations/steering.ts';
export * from './operations/stop.ts';
export * from './operations/watched-projects.ts';
