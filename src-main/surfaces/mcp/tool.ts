import type { Reply } from './reply.ts';

/** How an operation is put to a model. Its input is the operation's request. */
export interface Tool<Response = unknown> {
  name: string;
  title: string;
  description: string;
  isReadOnly: boolean;
  /** Boils a response down to what fits a model's context. */
  present(response: Response): Reply;
}
