import * as z from 'zod';
import type { Feature } from '../feature.ts';
import * as history from './history.ts';
import * as monitor from './monitor.ts';
import type { Surface } from './operation.ts';
import * as remedies from './remedies.ts';
import * as settings from './settings.ts';
import * as status from './status.ts';

const CORE = { ...remedies, ...history, ...monitor, ...settings, ...status };

/** All that can be asked of Honk, by name. A command imports just its own entry, and so loads no other. */
export async function loadTable(features: Feature[]): Promise<object> {
  const modules = await Promise.all(features.map((feature) => feature.operations?.()));
  return Object.assign({}, CORE, ...modules);
}

/** The type of that table. Inferring a parameter from a union of functions gives the intersection. */
export type OperationsOf<Features> = (
  Features extends Feature<infer Own> ? (own: Own) => void : never
) extends (all: infer All) => void
  ? typeof CORE & All
  : never;

/** The request and the response of each operation that is offered on one surface. */
export type RequestsOn<On extends Surface, Table> = {
  [
    Name in keyof Table as Table[Name] extends { surfaces: (infer Offering)[] }
      ? On extends Offering
        ? Name
        : never
      : never
  ]: Table[Name] extends { request: infer Request; response: infer Response }
    ? { request: z.input<Request>; response: z.output<Response> }
    : never;
};
