import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect } from '@playwright/test';

/**
 * Connects the SDK's own client to `honk mcp`, perhaps as the child of another command. It is the first SDK's, as in
 * most agents, unless `mode` says how the second is to choose its revision.
 */
export async function connectMcp(scene, parent = [], mode = undefined) {
  const [command, ...args] = [...parent, ...scene.cli, 'mcp'];
  const [Kind, Transport] = mode ? [Client, StdioClientTransport] : [OlderClient, OlderTransport];
  const transport = new Transport({ command, args, env: scene.env, cwd: scene.home });
  const client = new Kind({ name: 'test', version: '1' }, mode && { versionNegotiation: { mode } });
  // Anything on stdout that is not the protocol ends up here.
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  scene.onClose(() => client.close());
  // From this the client learns the schemas that it checks each reply against.
  const { tools } = await client.listTools();

  async function call(name, input = {}) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: input });
    expect(errors).toEqual([]);
    const [{ text }] = content;
    if (structuredContent) expect(JSON.parse(text)).toEqual(structuredContent);
    return { ...structuredContent, data: structuredContent?.untrusted_data, isError, text };
  }
  return { client, tools, call, pid: transport.pid };
}
