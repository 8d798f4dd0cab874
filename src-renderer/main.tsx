import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './styles/base.css';
import './styles/components.css';
import { App } from './app.tsx';
import { ignoreRepeatedClicks } from './repeated-clicks.ts';
import { connect } from './store.ts';

connect();
ignoreRepeatedClicks();
createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
