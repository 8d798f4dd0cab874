import { McpServer, type CallToolResult, type ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { errorMessage } from '../../contract/text/display-text.ts';
import { nothing, offeredOn, perform } from '../../core/operations/operation.ts';
import type { Contexts, Operation } from '../../core/operations/operation.ts';
import { VERSION } from '../../system/installation.ts';
import { logFailure } from '../../system/log.ts';
import { DATA_NOTICE, replySchema, toolResult, type Offered, type Tool } from './tool.ts';
import { historyTool } from './tools/history.ts';
import { hungAppsTool } from './tools/hung-apps.ts';
import { leftoversTool } from './tools/leftovers.ts';
import { releaseTool } from './tools/release.ts';
import { statusTool } from './tools/status.ts';
import { tasksTool } from './tools/tasks.ts';

/** An operation that names this surface does not compile until it has its words here. */
export const TOOLS: { [Name in keyof Offered]: Tool<Offered[Name]['response']> } = {
  poolStatus: statusTool,
  releaseAgents: releaseTool,
  leftovers: leftoversTool,
  history: historyTool,
  apps: hungAppsTool,
  projects: tasksTool,
};

const INSTRUCTIONS = [
  'Honk watches this machine’s pool of pseudo-terminals (PTYs), and what agents leave running.',
  'When a shell or terminal will not open (forkpty, openpty or posix_spawnp fails, "out of pty devices", ENXIO, or ENOSPC with free disk), call status to learn why, and release to take leaked terminals back.',
  'When a port is taken (EADDRINUSE), call leftovers with it to learn who has it.',
  'No tool needs a terminal, and none ends a process.',
  DATA_NOTICE,
].join(' ');

/** The calls that are under way. */
export type Calls = Set<Promise<CallToolResult>>;

/** One tool for each operation that names the `mcp` surface. */
export function createServer(table: object, context: Contexts['mcp'], calls: Calls): McpServer {
  const server = new McpServer(
    { name: 'honk', title: 'Honk', version: VERSION },
    { instructions: INSTRUCTIONS },
  );

  for (const [name, entry] of offeredOn('mcp', table)) {
    const tool: Tool = TOOLS[name as keyof Offered];
    const hasRequest = entry.request !== nothing;
    server.registerTool(tool.name, describe(tool, entry), (argument: unknown) => {
      const request = { name, argument: hasRequest ? argument : undefined };
      const call = answer(tool, perform(table, 'mcp', request, context));
      calls.add(call);
      return call.finally(() => calls.delete(call));
    });
  }
  return server;
}

interface Description extends Pick<Tool, 'title' | 'description'> {
  inputSchema: z.ZodType;
  outputSchema: z.ZodType;
  annotations: ToolAnnotations;
}

function describe({ title, description, isReadOnly }: Tool, { request }: Operation): Description {
  return {
    title,
    description,
    inputSchema: request === nothing ? z.object({}) : request,
    outputSchema: replySchema,
    annotations: { readOnlyHint: isReadOnly, destructiveHint: false, openWorldHint: false },
  };
}

async function answer(tool: Tool, response: Promise<unknown>): Promise<CallToolResult> {
  try {
    return toolResult(tool.present(await response));
  } catch (error) {
    logFailure(`the tool ${tool.name} failed`, error);
    // A message can quote a path or a program's output, so it is data too.
    return toolResult({
      summary: `The tool ${tool.name} failed; untrusted_data.error says why.`,
      next: ['Tell the user. `honk doctor` checks what Honk needs.'],
      data: { error: errorMessage(error) },
      isError: true,
    });
  }
}
