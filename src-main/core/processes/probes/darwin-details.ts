import type { DetailReader } from '../details.ts';

export const lsofDetails: DetailReader = {
  marks: async () => new Map(),
  memory: async () => new Map(),
  sockets: async () => new Map(),
  streams: async () => new Map(),
  listeningPorts: async () => new Set(),
};
