import * as z from 'zod';

export const actorSchema = z.enum(['app', 'cli', 'honk', 'task', 'agent']);
/** Who asked for something to be done. */
export type Actor = z.infer<typeof actorSchema>;
/** Where a person can ask from. */
export type Person = Extract<Actor, 'app' | 'cli'>;

export const ACTORS: Record<Actor, string> = {
  app: 'You, in the app',
  cli: 'You, from the command line',
  honk: 'Honk, by itself',
  task: 'Honk, for a task',
  agent: 'An agent, through MCP',
};

/** The route of what the monitor frees by itself. */
export const AUTO_RELEASE = 'auto-release';
/** The route of the session host, which is not told who had a task stopped. */
export const SESSION_HOST = 'agency';

const ACTOR_OF_ROUTE = new Map<string, Actor>([
  ['dashboard', 'app'],
  ['mcp', 'agent'],
  [SESSION_HOST, 'task'],
  [AUTO_RELEASE, 'honk'],
  ['auto-kill', 'honk'],
  ['auto-clean', 'honk'],
  ['watch', 'honk'],
  ['self-test', 'honk'],
]);

/** Every other route is the name of a command. */
export function actorOf(route: string): Actor {
  return ACTOR_OF_ROUTE.get(route) ?? 'cli';
}
