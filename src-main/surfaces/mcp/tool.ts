import type { RequestsOn } from '../../core/operations/table.ts';
import type { Operations } from '../../features/features.ts';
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

export type Offered = RequestsOn<'mcp', Operations>;
