/** In place of the UUID of a conversation that began before Honk recorded them. */
export const UNNAMED = '';

/** One start of a task's agent. */
export interface AgentStart {
  worktree: string;
  env: NodeJS.ProcessEnv;
  /** Empty when the task has none. */
  prompt: string;
  /** A UUID that stays the same from a conversation's first start through each resume. */
  conversation: string;
  resumes: boolean;
}

/** What it takes to find a conversation among an agent's own files. */
export type ConversationPlace = Pick<AgentStart, 'worktree' | 'env' | 'conversation'>;

export interface DispensableFlag {
  words(start: AgentStart): string[];
  /** What a version that does not take it says as it fails. */
  rejection: RegExp;
  /** After the task's own flags, so that one of those that takes a list cannot swallow a subcommand. */
  goesLast?: true;
}

/** What Honk knows of an agent from having run it, beyond the arguments of its preset. */
export interface Integration {
  /** A version of the agent that rejects one of these is started again without it. */
  dispensable?: DispensableFlag[];
  /** An offer that it makes unasked, in place of its input. Escape declines it, and changes no setting. */
  offer?: { screen: RegExp; note: string };
  /** Options that go before its prompt or its resume arguments. */
  options?(start: AgentStart): string[];
  /** Where the preset's resume arguments would not find the conversation, those that do. */
  resumeInstead?(start: AgentStart): string[] | null;
  hasConversation(place: ConversationPlace): Promise<boolean>;
}
