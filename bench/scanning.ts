import { Scene } from '../e2e/support/scene.ts';
import { callRpc } from '../src-main/system/rpc-client.ts';
import { buildLoad, inTurns, median, medianMs, memoryMb, runLsof, withScene } from './load.ts';
import { report } from './report.ts';

/** Enough to span several collections, and few enough to leave out the warm-up. */
const ENDURANCE_READINGS = 1000;

const show = (scene) => scene.honk(['watchdog', 'pty', 'show', '--json'], { stdout: 'ignore', reject: true });
const rescan = (scene) => callRpc(`${scene.state}/daemon.sock`, 'rescan');

/** Memory climbs over many rescans and then is collected, so a single reading is luck. */
async function medianMemoryMb(scene, pid, rescans) {
  const readings = [];
  while (readings.length < rescans) {
    await rescan(scene);
    readings.push(memoryMb(pid, 'Rss'));
  }
  return median(readings);
}

/** A rescan is a whole round of the daemon, asked for over its socket: scan, judge, history and cache. */
export async function scan() {
  const usual = await withScene(await buildLoad(), async (scene) => {
    const { honk: cold, peer: lsof } = await inTurns(7, { honk: () => show(scene), peer: runLsof });
    report('`show --json` from cold, against `lsof`', { honk: cold, peer: lsof, unit: 'ms' });

    const { pid } = (await scene.startDaemon()).facts;
    report('A rescan in the daemon, against `lsof`', {
      honk: await medianMs(41, () => rescan(scene)),
      peer: lsof,
      unit: 'ms',
    });
    const bare = scene.spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000); console.log()']);
    await bare.nextLine();
    report('Daemon memory, against bare Node', {
      honk: await medianMemoryMb(scene, pid, 101),
      peer: memoryMb(bare.pid, 'Rss'),
      unit: 'MB',
    });
    return cold;
  });
  await withScene(await buildLoad(10), async (scene) => {
    report('Ten times the descriptors, against the usual', {
      honk: await medianMs(3, () => show(scene)),
      peer: usual,
      unit: 'ms',
    });
  });
}

/** With few PTYs, so that 10,000 scans take about a minute. */
export function endurance() {
  return withScene(new Scene(), async (scene) => {
    await scene.holder('gemini', { masters: 20, shells: 5 });
    const { pid } = (await scene.startDaemon()).facts;
    const memoryAfter = async (scans) => {
      await medianMs(scans - ENDURANCE_READINGS, () => rescan(scene));
      return medianMemoryMb(scene, pid, ENDURANCE_READINGS);
    };
    const early = await memoryAfter(2000);
    report('Daemon memory after 10,000 scans, against 2,000', {
      honk: await memoryAfter(8000),
      peer: early,
      unit: 'MB',
    });
  });
}
