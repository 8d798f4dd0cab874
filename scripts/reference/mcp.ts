import { nothing, offeredOn } from '../../src-main/core/operations/operation.ts';
import { loadTable } from '../../src-main/core/operations/table.ts';
import { FEATURES } from '../../src-main/features/features.ts';
import { TOOLS } from '../../src-main/surfaces/mcp/server.ts';
import { code, table } from './markdown.ts';
import { shapeOf } from './shape.ts';

export async function mcpTools(): Promise<string> {
  const operations = offeredOn('mcp', await loadTable(FEATURES));
  const rows = Object.entries(TOOLS).map(([key, { name, description }]) => {
    const request = operations.get(key)?.request ?? nothing;
    return [code(name), request === nothing ? 'nothing' : code(shapeOf(request, 'input')), description];
  });
  return table(['Tool', 'Input', 'As the agent is told'], rows);
}
