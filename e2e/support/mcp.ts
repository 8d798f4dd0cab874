import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect } from '@playwright/test';

/** Connects the SDK's own client to `honk mcp`, perhaps as the child of another command. */
export async function connectMcp(scene, parent = []) {
  const [command, ...args] = [...parent, ...scene.cli, 'mcp'];
  const transport = new StdioClientTransport({ command, args, env: scene.env, cwd: scene.home });
  const client = new Client({ name: 'test', version: '1' });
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
