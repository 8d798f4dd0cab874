import { randomBytes } from 'node:crypto';
import { accessSync, constants, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { SELF_TEST_FOLDER, SELF_TEST_LEAKER } from '../../core/processes/program-rules.ts';
import { ifPossible } from '../../system/log.ts';
import { fitsSocket } from '../../system/sockets.ts';
import { PRIVATE_FOLDER } from '../../system/whole-file.ts';

/** Too many to guess, and few enough for a socket's path under macOS's long temporary folder. */
const RANDOM_BYTES = 6;
/** It is on every system, and short enough for a socket. */
const FALLBACK_PARENT = '/tmp';
const FILES = {
  settings: 'config.toml',
  state: 'state',
  socket: 'host.sock',
  repository: 'repository',
  /** This file exists while a session host may be starting. */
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
  const name = SELF_TEST_FOLDER + randomBytes(RANDOM_BYTES).toString('hex');
  for (const parent of new Set([tmpdir(), FALLBACK_PARENT])) {
    const folder = ifPossible(`use ${parent} for the self-test`, () =>
      path.join(writableFolder(parent), name),
    );
    if (folder && fitsSocket(fileIn(folder, 'socket'))) return folder;
  }
  throw new Error(
    'The self-test needs a temporary folder. Set TMPDIR to a short path that you can write to.',
  );
}

function writableFolder(folder: string): string {
  // With the slash, a file is refused.
  accessSync(`${folder}/`, constants.W_OK | constants.X_OK);
  return realpathSync(folder);
}

/** The folder of the self-test that this process is part of. It gets deleted, so no other will do. */
export function ownFolder(): string {
  const folder = process.env.HONK_SCOPE ?? '';
  if (path.basename(folder).startsWith(SELF_TEST_FOLDER)) return folder;
  throw new Error('This is only a part of the self-test. Run: honk doctor --self-test');
}

export function createFolder(folder: string): void {
  mkdirSync(folder, { mode: PRIVATE_FOLDER });
  writeFileSync(fileIn(folder, 'settings'), SETTINGS);
}
