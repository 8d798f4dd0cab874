import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { Scene } from '../e2e/support/scene.ts';

/** 500 processes with 50,000 descriptors, times `scale`, and 300 PTYs: 200 leaked and 100 with a shell. */
export async function buildLoad(scale = 1) {
  const scene = new Scene();
  await scene.holder('tmux', { shells: 100 });
  await scene.holder('gemini', { masters: 200 });
  const file = openSync(`${scene.home}/ballast`, 'w');
  const sleepers = Array.from({ length: 398 }, () =>
    spawn('sleep', ['3600'], { stdio: Array(125 * scale).fill(file) }),
  );
  closeSync(file);
  scene.onClose(() => {
    for (const each of sleepers) each.kill();
    return Promise.all(sleepers.map((each) => once(each, 'exit')));
  });
  return scene;
}

export async function withScene(scene, work) {
  try {
    return await work(scene);
  } finally {
    await scene.close();
  }
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

async function timesOf(runs, work) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times;
}

export async function medianMs(runs, work) {
  return median(await timesOf(runs, work));
}

/** The two medians. They take turns, so that neither pays alone for a slow spell, or for warming this script up. */
export async function inTurns(runs, { honk, peer }, turns = runs) {
  const times = { honk: [], peer: [] };
  for (let turn = 0; turn < turns; turn++) {
    times.honk.push(...(await timesOf(runs / turns, honk)));
    times.peer.push(...(await timesOf(runs / turns, peer)));
  }
  return { honk: median(times.honk), peer: median(times.peer) };
}

export function runLsof() {
  return execa('lsof', ['-FpnT'], { stdio: 'ignore' });
}

export function timeLsof() {
  return medianMs(5, runLsof);
}

export function memoryMb(pid, field) {
  const rollup = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8');
  const [, kilobytes] = new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(rollup);
  return Number(kilobytes) / 1024;
}

export function cpuMs(pid) {
  const threads = readdirSync(`/proc/${pid}/task`);
  return threads.reduce(
    (total, id) => total + parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8')) / 1e6,
    0,
  );
}

export function withDescendants(pid) {
  const children = readdirSync(`/proc/${pid}/task`).flatMap((id) =>
    readFileSync(`/proc/${pid}/task/${id}/children`, 'utf8').split(' '),
  );
  return [pid, ...children.filter(Boolean).map(Number).flatMap(withDescendants)];
}
