import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import type { Glance } from '../../src-main/contract/app/popover.ts';
import { ignoreRepeatedClicks } from '../repeated-clicks.ts';
import '../styles/base.css';
import './popover.css';
import { request, subscribe } from './bridge.ts';
import { Panel } from './panel.tsx';

const ARROW_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const container = document.getElementById('popover') as HTMLElement;
const root = createRoot(container);
const show = (glance: Glance): void => flushSync(() => root.render(<Panel glance={glance} />));
const fit = (): void => void request('fit', container.getBoundingClientRect().height);

window.addEventListener('keydown', (event) => {
  if (event.key === 'Escape') window.close();
  const step = ARROW_STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  moveFocus(step);
});

ignoreRepeatedClicks();
subscribe('glance', show);
show(await request('glance', undefined));
// A hidden window may draw no frame, and so tell no observer.
fit();
new ResizeObserver(fit).observe(container);

/** As in a menu, the arrows go round. */
function moveFocus(step: number): void {
  const buttons = [...container.querySelectorAll('button')];
  const current = buttons.findIndex((button) => button === document.activeElement);
  const next = current === -1 && step < 0 ? -1 : (current + step) % buttons.length;
  buttons.at(next)?.focus();
}
