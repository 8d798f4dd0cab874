import { randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { SELF_TEST_LEAKER } from '../processes/program-rules.ts';
import { PRIVATE_FOLDER } from '../system/file-modes.ts';
import { fitsSocket } from '../system/sockets.ts';

const PREFIX = 'honk-self-test-';
/** Too many to guess, and few enough for a socket's path under macOS's long temporary folder. */
const RANDOM_BYTES = 6;
const FILES = {
  settings: 'config.toml',
  state: 'state',
  socket: 'host.sock',
  repository: 'repository',
  /** It is there while a session host may be on its way up. */
  hostStarting: 'host-starting',
};

/** At the lowest threshold, two PTYs are a leak. Root's leaker is in reach too, and HONK_SCOPE spares all else. */
const SETTINGS = `[pty]
threshold = 1

[safety]
allow_root = true

[programs]
agents = ["${SELF_TEST_LEAKER}"]
`;

export function fileIn(folder: string, name: keyof typeof FILES): string {
  return path.join(folder, FILES[name]);
}

/** Only a name: the folder is made once there is a process that is sure to remove it. */
export function chooseFolder(): string {
  const name = PREFIX + randomBytes(RANDOM_BYTES).toString('hex');
  const inside = (parent: string): string => path.join(realpathSync(parent), name);
  const isUsable = existsSync(tmpdir()) && fitsSocket(fileIn(inside(tmpdir()), 'socket'));
  const folder = inside(isUsable ? tmpdir() : '/tmp');
  accessSync(path.dirname(folder), constants.W_OK);
  return folder;
}

/** The folder of the self-test that this process is part of. It gets deleted, so no other will do. */
export function ownFolder(): string {
  const folder = process.env.HONK_SCOPE ?? '';
  if (path.basename(folder).startsWith(PREFIX)) return folder;
  throw new Error('This is only a part of the self-test. Run: honk doctor --self-test');
}

export function createFolder(folder: string): void {
  mkdirSync(folder, { mode: PRIVATE_FOLDER });
  writeFileSync(fileIn(folder, 'settings'), SETTINGS);
}
