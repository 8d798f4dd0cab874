import path from 'node:path';
import envPaths from 'env-paths';
import type { NonEmpty } from '../../contract/collections.ts';
import { checkSocketPath, fitsSocket } from '../../system/sockets.ts';

/**
 * Where the host listens, in the order in which clients look. The last is the same in every login of a user,
 * so whoever holds it is the one host.
 */
export function hostSockets(): NonEmpty<string> {
  const { AGENCY_SOCKET, XDG_RUNTIME_DIR } = process.env;
  if (AGENCY_SOCKET) return [checkSocketPath(path.resolve(AGENCY_SOCKET), 'AGENCY_SOCKET')];

  const dataFolder = path.dirname(envPaths('agency', { suffix: '' }).data);
  const ofUser = path.resolve(dataFolder, 'agency.sock');
  const ofLogin = path.resolve(XDG_RUNTIME_DIR || dataFolder, 'agency.sock');
  checkSocketPath(ofLogin, 'AGENCY_SOCKET');
  // A long home must not rule out a runtime folder that would do.
  return ofLogin !== ofUser && fitsSocket(ofUser) ? [ofLogin, ofUser] : [ofLogin];
}
