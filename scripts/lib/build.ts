import { chmodSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { build, type InlineConfig } from 'vite';
import { buildMacHelper } from './mac-helper.ts';

const NATIVE_MODULES = ['electron', 'node-pty', 'libsql'];
const shared: InlineConfig = { configFile: false, logLevel: 'warn', publicDir: false };

const CLI_ENTRIES = {
  honk: 'src-main/cli/main.ts',
  'honk-daemon': 'src-main/cli/daemon/main.ts',
  'honk-inspector': 'src-main/remedies/release/inspector/main.ts',
  'honk-sessions': 'src-main/sessions/host/main.ts',
};
const APP_ENTRIES = {
  'honk-app': 'src-main/app/main.ts',
  'monitor-worker': 'src-main/app/monitor-worker.ts',
};

export async function buildEverything(): Promise<void> {
  await buildNode({ ...CLI_ENTRIES, ...APP_ENTRIES });
  await buildPreload();
  await buildRenderer();
  await buildMacHelper().catch((error: unknown) => {
    console.warn(String(error));
    console.warn('The helper did not build, so Honk will scan through lsof and cannot see hung apps.');
  });
}

/** Libraries are bundled, since a few large files load much faster than hundreds of small ones. */
async function buildNode(input: Record<string, string>): Promise<void> {
  await build({
    ...shared,
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.WS_NO_BUFFER_UTIL': 'true',
      'process.env.WS_NO_UTF_8_VALIDATE': 'true',
    },
    ssr: { noExternal: true, external: NATIVE_MODULES },
    build: {
      ssr: true,
      // V8 keeps the source in memory, so the daemon pays for every comment.
      minify: true,
      target: 'node20',
      outDir: 'dist/node',
      license: { fileName: 'third-party-licenses.md' },
      // One flat folder, so that every module finds the installation at the same depth.
      rolldownOptions: { input, output: { keepNames: true, chunkFileNames: '[name]-[hash].js' } },
    },
  });
  chmodSync('dist/node/honk.js', 0o755);
}

/** A sandboxed preload script has to be one CommonJS file. */
async function buildPreload(): Promise<void> {
  await build({
    ...shared,
    build: {
      outDir: 'dist/preload',
      lib: { entry: 'src-main/app/preload.ts', formats: ['cjs'], fileName: 'preload' },
      rolldownOptions: { external: ['electron'] },
    },
  });
}

async function buildRenderer(): Promise<void> {
  await build({
    ...shared,
    root: 'src-renderer',
    base: './',
    plugins: [react()],
    build: {
      outDir: '../dist/renderer',
      emptyOutDir: true,
      chunkSizeWarningLimit: 2000,
      license: { fileName: 'third-party-licenses.md' },
    },
  });
}
